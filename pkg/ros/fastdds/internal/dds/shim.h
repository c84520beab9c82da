// The C face of Fast DDS that package dds calls.
//
// Nothing calls back into Go. Fast DDS's threads append events to an inbox and,
// if it was empty, signal an eventfd; Go then takes all of them in one call.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct shim_participant shim_participant;
typedef struct shim_writer shim_writer;
typedef struct shim_reader shim_reader;
typedef struct shim_inbox shim_inbox;

typedef struct { uint8_t bytes[16]; } shim_guid;
typedef struct { shim_guid guid; int64_t sequence; } shim_identity;

typedef enum {
  SHIM_SAMPLE,
  SHIM_MATCHED,
  SHIM_UNMATCHED,
  SHIM_BATCH_FULL,
  SHIM_SERVICE_READER,
  SHIM_OVERFLOW,
  SHIM_RELIABILITY_DIFFERS,
  SHIM_DURABILITY_DIFFERS,
  SHIM_QOS_DIFFERS,
} shim_event_kind;

// In an inbox, each event is followed by its payload, padded to SHIM_ALIGNMENT.
typedef struct {
  uint64_t endpoint;
  uint32_t kind;
  uint32_t size;
  shim_identity source;
  shim_identity related;
} shim_event;

enum { SHIM_ALIGNMENT = 8 };

typedef enum { SHIM_SUBNET, SHIM_LOCALHOST, SHIM_OFF, SHIM_LOOPBACK } shim_reach;

typedef struct {
  uint32_t domain;
  shim_reach reach;
  bool builtin_transports;
  const char *name;
  const char *user_data;
  const char *profiles;  // a file, or ""
  const char *peers;     // IPv4 addresses, separated by spaces
  int wake_fd;
} shim_participant_config;

typedef struct {
  uint64_t id;
  const char *topic;
  const char *type_name;
  const char *user_data;
  int32_t depth;
  bool best_effort;
  bool transient_local;
  int64_t lifespan_ns;    // 0: for ever
  int64_t heartbeat_ns;   // writers
  bool piggyback;         // writers
  bool heartbeat_first;   // writers
  int64_t in_flight_ns;   // writers
  int64_t ack_delay_ns;   // readers
  uint32_t batch;         // readers; 0: samples go to the participant's inbox
  bool stream;            // readers
} shim_endpoint_config;

const char *shim_version(void);

// Constructors return NULL on failure, and point *error at a static string.
shim_participant *shim_participant_new(const shim_participant_config *, shim_guid *, const char **error);
shim_inbox *shim_participant_inbox(shim_participant *);
// Moves what has arrived for the readers of streams into their inboxes.
void shim_read_streams(shim_participant *);
// Its readers and writers must have been deleted.
void shim_participant_delete(shim_participant *);

shim_writer *shim_writer_new(shim_participant *, const shim_endpoint_config *, shim_guid *, const char **error);
// Returns the sample's sequence number, or 0 on failure.
int64_t shim_write(shim_writer *, const uint8_t *data, size_t size, const shim_identity *related);
bool shim_await_acknowledgments(shim_writer *, int64_t timeout_ns);
void shim_writer_delete(shim_writer *);

shim_reader *shim_reader_new(shim_participant *, const shim_endpoint_config *, shim_guid *, const char **error);
shim_inbox *shim_reader_batch(shim_reader *);
void shim_reader_delete(shim_reader *);

// Points at the size of the waiting events, which may be read atomically for as long as the inbox lasts.
const uint64_t *shim_waiting(shim_inbox *);
// Returns the size of the waiting events. If they fit, it also moves them to buffer.
size_t shim_take(shim_inbox *, uint8_t *buffer, size_t capacity);

#ifdef __cplusplus
}
#endif
