package bt

// Key is a key of a blackboard that has been looked up once, for code that uses it often.
// It stays valid as long as the blackboard, even if the key is unset. Make one with [KeyOf].
type Key[T any] struct{ k *key[T] }

type key[T any] struct {
	blackboard *Blackboard
	reader     reader[T]
	writer     writer[T]
}

// KeyOf looks up a key, which need not exist yet.
func KeyOf[T any](b *Blackboard, name string) Key[T] {
	s := source{slot: b.resolve(name, b.dialect), typ: typeOf[T](), dialect: b.dialect, label: &label{key: name}}
	return Key[T]{&key[T]{blackboard: b, reader: newReader[T](s), writer: newWriter[T](s, byHost)}}
}

// Get returns the value as a T. The error matches [ErrUnset] if there is none.
func (k Key[T]) Get() (T, error) {
	k.k.reader.slot.noteRead()
	return k.k.reader.get()
}

// Set stores a value. It fails, and changes nothing, if the key has a type that cannot hold it.
func (k Key[T]) Set(value T) error {
	k.k.writer.dialect = k.k.blackboard.dialect
	return k.k.writer.set(value)
}

// Clear drops the value. The key keeps its type.
func (k Key[T]) Clear() { k.k.writer.slot.clear() }

// Version changes whenever the key is written or cleared.
func (k Key[T]) Version() uint64 {
	k.k.reader.slot.noteRead()
	return k.k.reader.slot.version
}

// Get returns the value of a key as a T. The error matches [ErrUnset] if there is none.
func Get[T any](b *Blackboard, key string) (T, error) { return KeyOf[T](b, key).Get() }

// Set stores a value under a key. It fails, and changes nothing, if the key has a type that cannot hold it.
func Set[T any](b *Blackboard, key string, value T) error { return KeyOf[T](b, key).Set(value) }
