package bt

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
)

const (
	jsonPrefix = "json:"
	// jsonTypeField is what BehaviorTree.CPP adds to each object that it writes.
	jsonTypeField = "__type"
)

// parseJSON refuses a field that the type lacks: a misspelt "position" must not leave a goal at the origin.
func (t *valueType) parseJSON(text string) (datum, error) {
	value := reflect.New(t.goType)
	data, err := withoutTypeFields([]byte(text))
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(value.Interface())
	}
	if err != nil {
		return datum{}, fmt.Errorf("bad JSON for %s: %w", t.name, err)
	}
	return t.hold(value), nil
}

func withoutTypeFields(data []byte) ([]byte, error) {
	// Unmarshal, unlike a Decoder, refuses whatever follows the value.
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	dropTypeFields(value)
	return json.Marshal(value)
}

func dropTypeFields(value any) {
	switch value := value.(type) {
	case map[string]any:
		delete(value, jsonTypeField)
		for _, field := range value {
			dropTypeFields(field)
		}
	case []any:
		for _, item := range value {
			dropTypeFields(item)
		}
	}
}
