package builtin

import (
	"bytes"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

func checkConfigMap(root place, object *corev1.ConfigMap) {
	size := checkData(root.child("data"), object.Data) + checkData(root.child("binaryData"), object.BinaryData)
	checkDataSize(root, size)
	for key := range object.BinaryData {
		if _, ok := object.Data[key]; ok {
			root.child("binaryData").key(key).errorf("the key is also in data")
		}
	}
}

// checkData checks the keys of data, and returns the size of its values.
func checkData[V string | []byte](p place, data map[string]V) (size int) {
	for key, value := range data {
		dataKey.check(p.key(key), key)
		size += len(value)
	}
	return size
}

func checkDataSize(root place, size int) {
	if size > corev1.MaxSecretSize {
		root.child("data").errorf("may hold at most %d bytes in all, not %d", corev1.MaxSecretSize, size)
	}
}

func updateConfigMap(root place, object, old *corev1.ConfigMap) {
	if checkStillImmutable(root, object.Immutable, old.Immutable) {
		checkFrozen(root.child("data"), object.Data, old.Data)
		checkFrozen(root.child("binaryData"), object.BinaryData, old.BinaryData)
	}
}

// checkStillImmutable returns whether the old object was marked immutable.
func checkStillImmutable(root place, mark, old *bool) bool {
	if ptr.Deref(old, false) && !root.unchanged(mark, old) {
		root.child("immutable").changed()
	}
	return ptr.Deref(old, false)
}

func checkFrozen[V string | []byte](p place, data, old map[string]V) {
	report := func(p place) {
		p.errorf("cannot change, since the object is marked immutable").WithHint("give the object a new name, as a generator does")
	}
	for key, value := range data {
		if was, ok := old[key]; !ok || !bytes.Equal([]byte(value), []byte(was)) {
			report(p.key(key))
		}
	}
	for key := range old {
		if _, ok := data[key]; !ok {
			report(p.key(key))
		}
	}
}

func defaultSecret(object *corev1.Secret) {
	setDefault(&object.Type, corev1.SecretTypeOpaque)
	if object.Data == nil {
		object.Data = map[string][]byte{}
	}
	for key, value := range object.StringData {
		object.Data[key] = []byte(value)
	}
}

func checkSecret(root place, object *corev1.Secret) {
	at := func(key string) place {
		if _, ok := object.StringData[key]; ok {
			return root.child("stringData").key(key)
		}
		return root.child("data").key(key)
	}
	has := func(key string) bool { _, ok := object.Data[key]; return ok }
	need := func(p place, present bool) bool {
		if !present {
			p.missing().WithNote("the type is %s", object.Type)
		}
		return present
	}
	needJSON := func(key string) {
		// The decoder's error would show a part of the value.
		if need(at(key), has(key)) && json.Unmarshal(object.Data[key], new(map[string]any)) != nil {
			at(key).errorf("must be a JSON object").Sensitive = true
		}
	}

	size := 0
	for key, value := range object.Data {
		dataKey.check(at(key), key)
		size += len(value)
	}
	checkDataSize(root, size)
	switch object.Type {
	case corev1.SecretTypeServiceAccountToken:
		need(root.child("metadata", "annotations").key(corev1.ServiceAccountNameKey), object.Annotations[corev1.ServiceAccountNameKey] != "")
	case corev1.SecretTypeDockercfg:
		needJSON(corev1.DockerConfigKey)
	case corev1.SecretTypeDockerConfigJson:
		needJSON(corev1.DockerConfigJsonKey)
	case corev1.SecretTypeBasicAuth:
		need(at(corev1.BasicAuthPasswordKey), has(corev1.BasicAuthUsernameKey) || has(corev1.BasicAuthPasswordKey))
	case corev1.SecretTypeSSHAuth:
		need(at(corev1.SSHAuthPrivateKey), len(object.Data[corev1.SSHAuthPrivateKey]) > 0)
	case corev1.SecretTypeTLS:
		need(at(corev1.TLSCertKey), has(corev1.TLSCertKey))
		need(at(corev1.TLSPrivateKeyKey), has(corev1.TLSPrivateKeyKey))
	}
}

func updateSecret(root place, object, old *corev1.Secret) {
	immutable(root.child("type"), object.Type, old.Type)
	if checkStillImmutable(root, object.Immutable, old.Immutable) {
		checkFrozen(root.child("data"), object.Data, old.Data)
	}
}
