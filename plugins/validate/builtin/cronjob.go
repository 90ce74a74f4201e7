package builtin

import (
	"cmp"
	"strings"
	"time"
	_ "time/tzdata" // a verdict may not depend on the zones that this machine has

	"github.com/robfig/cron/v3"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/utils/ptr"
)

func checkCronJob(root place, object *batchv1.CronJob) {
	p, spec := root.child("spec"), &object.Spec
	checkSchedule(p.child("schedule"), spec.Schedule)
	if zone := spec.TimeZone; zone != nil {
		if _, err := time.LoadLocation(*zone); err != nil || *zone == "" || strings.EqualFold(*zone, "Local") {
			p.child("timeZone").errorf("%s is not a time zone", quoted(*zone)).WithHint("use a name such as Europe/Paris or Etc/UTC")
		}
	}
	oneOf(p.child("concurrencyPolicy"), cmp.Or(spec.ConcurrencyPolicy, "Allow"), "Allow", "Forbid", "Replace")
	atLeast(p.child("startingDeadlineSeconds"), spec.StartingDeadlineSeconds, 0)
	atLeast(p.child("successfulJobsHistoryLimit"), spec.SuccessfulJobsHistoryLimit, 0)
	atLeast(p.child("failedJobsHistoryLimit"), spec.FailedJobsHistoryLimit, 0)

	p, job := p.child("jobTemplate", "spec"), &spec.JobTemplate.Spec
	checkJobSpec(p, job)
	const reason = "in a CronJob, since each Job gets its own selector"
	p.child("selector").forbid(job.Selector != nil, reason)
	p.child("manualSelector").forbid(ptr.Deref(job.ManualSelector, false), reason)
}

func checkSchedule(p place, schedule string) {
	// The parser panics on some schedules that name a zone, and those have a rule of their own.
	if !p.require(schedule != "") || namesZone(schedule) {
		return
	}
	if _, err := cron.ParseStandard(schedule); err != nil {
		p.errorf("%s is not a valid schedule: %v", quoted(schedule), err).
			WithHint("write minute, hour, day of month, month and day of week, or a word such as @daily")
	}
}

func namesZone(schedule string) bool { return strings.Contains(schedule, "TZ") }

func createCronJob(root place, object *batchv1.CronJob) {
	// Its Jobs are named with 11 characters more, and that name becomes a label's value.
	atMostLong(root.child("metadata", "name"), generatedName(&object.ObjectMeta), 52)
	updateCronJob(root, object, &batchv1.CronJob{})
}

func updateCronJob(root place, object, old *batchv1.CronJob) {
	if namesZone(object.Spec.Schedule) && !namesZone(old.Spec.Schedule) {
		root.child("spec", "schedule").errorf("may not name a time zone").WithHint("set spec.timeZone instead")
	}
}
