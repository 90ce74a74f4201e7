package builtin

import (
	"fmt"
	"iter"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// containersOf yields the containers and then the init containers of the spec at p.
func containersOf(p place, spec *corev1.PodSpec) iter.Seq2[place, *corev1.Container] {
	return func(yield func(place, *corev1.Container) bool) {
		for p, c := range each(p.child("containers"), spec.Containers) {
			if !yield(p, c) {
				return
			}
		}
		each(p.child("initContainers"), spec.InitContainers)(yield)
	}
}

func (pod pod) checkContainers(p place) {
	p.child("containers").require(len(pod.Containers) > 0)
	names, hostPorts := distinct{}, distinct{}
	for p, c := range each(p.child("containers"), pod.Containers) {
		pod.checkContainer(p, c, names, hostPorts)
		for p, port := range each(p.child("ports"), c.Ports) {
			if pod.HostNetwork && port.HostPort != 0 && port.HostPort != port.ContainerPort {
				p.child("hostPort").errorf("must equal containerPort in a pod with hostNetwork")
			}
		}
	}
	for p, c := range each(p.child("initContainers"), pod.InitContainers) {
		pod.checkContainer(p, c, names, distinct{}) // they run one at a time, and so can share a port
		if ptr.Deref(c.RestartPolicy, "") != corev1.ContainerRestartPolicyAlways {
			const reason = "on an init container, unless its restartPolicy is Always"
			p.child("lifecycle").forbid(c.Lifecycle != nil, reason)
			p.child("livenessProbe").forbid(c.LivenessProbe != nil, reason)
			p.child("readinessProbe").forbid(c.ReadinessProbe != nil, reason)
			p.child("startupProbe").forbid(c.StartupProbe != nil, reason)
		}
	}
}

func (pod pod) checkContainer(p place, c *corev1.Container, names, hostPorts distinct) {
	dnsLabel.check(p.child("name"), c.Name)
	names.add(p.child("name"), c.Name)
	p.child("image").require(c.Image != "")
	oneOf(p.child("imagePullPolicy"), c.ImagePullPolicy, "Always", "IfNotPresent", "Never")
	oneOf(p.child("terminationMessagePolicy"), c.TerminationMessagePolicy, "File", "FallbackToLogsOnError")
	checkContainerPorts(p.child("ports"), c.Ports, hostPorts)
	checkEnvironment(p, c)
	pod.checkMounts(p, c)
	pod.checkResources(p, c)
	pod.checkProbesAndHooks(p, c)
	pod.checkContainerSecurity(p.child("securityContext"), c.SecurityContext)
}

func checkContainerPorts(p place, ports []corev1.ContainerPort, hostPorts distinct) {
	names := distinct{}
	for p, port := range each(p, ports) {
		portName.optional(p.child("name"), port.Name)
		names.add(p.child("name"), port.Name)
		portNumber(p.child("containerPort"), port.ContainerPort)
		checkProtocol(p.child("protocol"), port.Protocol)
		if port.HostPort != 0 {
			portNumber(p.child("hostPort"), port.HostPort)
			hostPorts.add(p.child("hostPort"), fmt.Sprintf("%s:%d/%s", port.HostIP, port.HostPort, port.Protocol))
		}
	}
}

func checkProtocol(p place, protocol corev1.Protocol) {
	oneOf(p, protocol, "TCP", "UDP", "SCTP")
}

func (pod pod) checkProbesAndHooks(p place, c *corev1.Container) {
	checkFatalProbe(p.child("livenessProbe"), c.LivenessProbe)
	checkFatalProbe(p.child("startupProbe"), c.StartupProbe)
	if p, probe := p.child("readinessProbe"), c.ReadinessProbe; probe != nil {
		checkProbe(p, probe)
		atLeast(p.child("successThreshold"), &probe.SuccessThreshold, 0)
		p.child("terminationGracePeriodSeconds").forbid(probe.TerminationGracePeriodSeconds != nil, "on a readiness probe")
	}
	if c.Lifecycle != nil {
		pod.checkHook(p.child("lifecycle", "postStart"), c.Lifecycle.PostStart)
		pod.checkHook(p.child("lifecycle", "preStop"), c.Lifecycle.PreStop)
	}
}

// checkFatalProbe checks a probe whose failure ends the container.
func checkFatalProbe(p place, probe *corev1.Probe) {
	if probe == nil {
		return
	}
	checkProbe(p, probe)
	atLeast(p.child("terminationGracePeriodSeconds"), probe.TerminationGracePeriodSeconds, 1)
	if probe.SuccessThreshold != 1 {
		p.child("successThreshold").errorf("must be 1 on a liveness or startup probe")
	}
}

func checkProbe(p place, probe *corev1.Probe) {
	exactlyOne(p, &probe.ProbeHandler)
	checkActions(p, probe.Exec, probe.HTTPGet, probe.TCPSocket)
	if probe.GRPC != nil {
		portNumber(p.child("grpc", "port"), probe.GRPC.Port)
	}
	atLeast(p.child("initialDelaySeconds"), &probe.InitialDelaySeconds, 0)
	atLeast(p.child("timeoutSeconds"), &probe.TimeoutSeconds, 0)
	atLeast(p.child("periodSeconds"), &probe.PeriodSeconds, 0)
	atLeast(p.child("failureThreshold"), &probe.FailureThreshold, 0)
}

func (pod pod) checkHook(p place, hook *corev1.LifecycleHandler) {
	if hook == nil {
		return
	}
	exactlyOne(p, hook)
	checkActions(p, hook.Exec, hook.HTTPGet, hook.TCPSocket)
	if hook.Sleep != nil {
		p, grace := p.child("sleep", "seconds"), *pod.TerminationGracePeriodSeconds
		atLeast(p, &hook.Sleep.Seconds, 0)
		if hook.Sleep.Seconds > grace {
			p.errorf("may not be more than the pod's terminationGracePeriodSeconds, which is %d", grace)
		}
	}
}

func checkActions(p place, exec *corev1.ExecAction, get *corev1.HTTPGetAction, socket *corev1.TCPSocketAction) {
	if exec != nil {
		p.child("exec", "command").require(len(exec.Command) > 0)
	}
	if get != nil {
		portNumberOrName(p.child("httpGet", "port"), get.Port)
		oneOf(p.child("httpGet", "scheme"), get.Scheme, "HTTP", "HTTPS")
		for p, header := range each(p.child("httpGet", "httpHeaders"), get.HTTPHeaders) {
			headerName.check(p.child("name"), header.Name)
		}
	}
	if socket != nil {
		portNumberOrName(p.child("tcpSocket", "port"), socket.Port)
	}
}
