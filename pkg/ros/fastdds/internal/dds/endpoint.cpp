#include <fastdds/dds/publisher/DataWriterListener.hpp>
#include <fastdds/dds/publisher/Publisher.hpp>
#include <fastdds/dds/subscriber/DataReaderListener.hpp>
#include <fastdds/dds/subscriber/SampleInfo.hpp>
#include <fastdds/dds/subscriber/Subscriber.hpp>
#include <fastdds/dds/topic/Topic.hpp>
#include <memory>

#include "participant.hpp"

using namespace shim;

namespace {

// A batch of large samples is handed over at this size, however few they are.
constexpr size_t batch_bytes = 256 << 10;

Duration to_duration(int64_t ns) { return Duration(int32_t(ns / 1000000000), uint32_t(ns % 1000000000)); }

shim_identity to_identity(const rtps::SampleIdentity &id) {
  return {to_c(id.writer_guid()), int64_t(id.sequence_number().to64long())};
}

// What readers and writers share: an id, and a topic that lasts as long as its last user.
struct Endpoint {
  shim_participant *owner = nullptr;
  uint64_t id = 0;
  fdds::Topic *topic = nullptr;

  // Fast DDS refuses to delete a topic that another endpoint still uses.
  ~Endpoint() {
    if (topic) owner->participant->delete_topic(topic);
  }

  const char *attach(shim_participant *p, const shim_endpoint_config &config) {
    owner = p;
    id = config.id;
    if (auto known = p->participant->lookup_topicdescription(config.topic)) {
      if (known->get_type_name() != config.type_name) return "this node already uses the name with another type";
      topic = static_cast<fdds::Topic *>(known);
      return nullptr;
    }
    if (p->participant->find_type(config.type_name).empty()) {
      fdds::TypeSupport(new RawType(config.type_name)).register_type(p->participant);
    }
    topic = p->participant->create_topic(config.topic, config.type_name, fdds::TOPIC_QOS_DEFAULT);
    return topic ? nullptr : "Fast DDS cannot create the topic";
  }

  void report_match(int32_t change, const rtps::InstanceHandle_t &peer) {
    if (change != 0) owner->post(make_event(change > 0 ? SHIM_MATCHED : SHIM_UNMATCHED, id, rtps::iHandle2GUID(peer)));
  }

  void report_mismatch(fdds::QosPolicyId_t policy) {
    auto kind = policy == fdds::RELIABILITY_QOS_POLICY_ID  ? SHIM_RELIABILITY_DIFFERS
                : policy == fdds::DURABILITY_QOS_POLICY_ID ? SHIM_DURABILITY_DIFFERS
                                                           : SHIM_QOS_DIFFERS;
    owner->post(make_event(kind, id, {}));
  }
};

template <class Qos>
Qos endpoint_qos(Qos qos, const shim_endpoint_config &config) {
  qos.reliability().kind = config.best_effort ? fdds::BEST_EFFORT_RELIABILITY_QOS : fdds::RELIABLE_RELIABILITY_QOS;
  qos.durability().kind = config.transient_local ? fdds::TRANSIENT_LOCAL_DURABILITY_QOS : fdds::VOLATILE_DURABILITY_QOS;
  if (config.lifespan_ns > 0) qos.lifespan().duration = to_duration(config.lifespan_ns);
  qos.user_data().data_vec(bytes_of(config.user_data));
  qos.data_sharing().off();

  // Keep-last is why a write never waits for a stalled reader. Memory is held only by samples in flight.
  qos.history().kind = fdds::KEEP_LAST_HISTORY_QOS;
  qos.history().depth = config.depth;
  auto &limits = qos.resource_limits();
  limits.max_samples = limits.max_samples_per_instance = config.depth;
  limits.max_instances = limits.allocated_samples = 1;
  qos.endpoint().history_memory_policy = rtps::DYNAMIC_RESERVE_MEMORY_MODE;
  return qos;
}

template <class T>
T *create(shim_participant *p, const shim_endpoint_config &config, shim_guid *guid, const char **error) {
  try {
    auto endpoint = std::make_unique<T>();
    if ((*error = endpoint->attach(p, config))) return nullptr;
    if (endpoint->open(config)) {
      *guid = to_c(endpoint->entity->guid());
      return endpoint.release();
    }
    *error = "Fast DDS refused the endpoint";
  } catch (const std::exception &) {
    *error = "Fast DDS ran out of resources";
  }
  return nullptr;
}

}  // namespace

struct shim_writer final : Endpoint, fdds::DataWriterListener {
  fdds::DataWriter *entity = nullptr;
  bool heartbeat_first = false;

  bool open(const shim_endpoint_config &config) {
    auto qos = endpoint_qos(owner->publisher->get_default_datawriter_qos(), config);
    heartbeat_period(qos) = to_duration(config.heartbeat_ns);
    nack_suppression(qos) = to_duration(config.in_flight_ns);
    qos.reliable_writer_qos().disable_heartbeat_piggyback = !config.piggyback;
    // Asserting this kind of liveliness is the only way to ask Fast DDS for a heartbeat. It satisfies any reader's kind.
    heartbeat_first = config.heartbeat_first;
    if (heartbeat_first) qos.liveliness().kind = fdds::MANUAL_BY_TOPIC_LIVELINESS_QOS;
    auto mask = fdds::StatusMask::publication_matched() << fdds::StatusMask::offered_incompatible_qos();
    entity = owner->publisher->create_datawriter(topic, qos, this, mask);
    return entity;
  }

  ~shim_writer() override {
    if (entity) owner->publisher->delete_datawriter(entity);
  }

  void on_publication_matched(fdds::DataWriter *, const fdds::PublicationMatchedStatus &status) override {
    report_match(status.current_count_change, status.last_subscription_handle);
  }

  void on_offered_incompatible_qos(fdds::DataWriter *, const fdds::OfferedIncompatibleQosStatus &status) override {
    report_mismatch(status.last_policy_id);
  }
};

struct shim_reader final : Endpoint, fdds::DataReaderListener {
  fdds::DataReader *entity = nullptr;
  uint32_t batch_size = 0;
  shim_inbox batch;

  bool open(const shim_endpoint_config &config) {
    batch_size = config.batch;
    auto qos = endpoint_qos(owner->subscriber->get_default_datareader_qos(), config);
    qos.reader_resource_limits().sample_infos_allocation.initial = 1;
    ack_delay(qos) = to_duration(config.ack_delay_ns);
    if (config.stream && qos.endpoint().unicast_locator_list.empty()) {
      if (auto locator = owner->streams.locator()) qos.endpoint().unicast_locator_list.push_back(*locator);
    }
    auto mask = fdds::StatusMask::subscription_matched() << fdds::StatusMask::requested_incompatible_qos()
                                                         << fdds::StatusMask::data_available();
    entity = owner->subscriber->create_datareader(topic, qos, this, mask);
    return entity;
  }

  ~shim_reader() override {
    if (entity) owner->subscriber->delete_datareader(entity);
  }

  void on_subscription_matched(fdds::DataReader *, const fdds::SubscriptionMatchedStatus &status) override {
    report_match(status.current_count_change, status.last_publication_handle);
  }

  void on_requested_incompatible_qos(fdds::DataReader *, const fdds::RequestedIncompatibleQosStatus &status) override {
    report_mismatch(status.last_policy_id);
  }

  // Taking samples here, not on Go's loop, keeps those of a writer that leaves in the meantime.
  void on_data_available(fdds::DataReader *reader) override {
    Bytes payload;
    fdds::SampleInfo info;
    while (ok(reader->take_next_sample(&payload, &info))) {
      if (!info.valid_data) continue;
      shim_event event{id, SHIM_SAMPLE, 0, to_identity(info.sample_identity), to_identity(info.related_sample_identity)};
      if (batch_size == 0) {
        owner->post(event, payload);
      } else {
        gather(event, payload);
      }
    }
  }

  void gather(const shim_event &event, const Bytes &payload) {
    auto before = batch.push(event, payload);
    bool became_large = before.bytes < batch_bytes && before.bytes + sizeof event + payload.size() + SHIM_ALIGNMENT > batch_bytes;
    if (before.events + 1 == batch_size || became_large) owner->post(make_event(SHIM_BATCH_FULL, id, {}));
  }
};

shim_writer *shim_writer_new(shim_participant *p, const shim_endpoint_config *config, shim_guid *guid, const char **error) {
  return create<shim_writer>(p, *config, guid, error);
}

int64_t shim_write(shim_writer *w, const uint8_t *data, size_t size, const shim_identity *related) {
  rtps::WriteParams params;
  if (related) {
    auto &guid = params.related_sample_identity().writer_guid();
    std::memcpy(guid.guidPrefix.value, related->guid.bytes, sizeof guid.guidPrefix.value);
    std::memcpy(guid.entityId.value, related->guid.bytes + sizeof guid.guidPrefix.value, sizeof guid.entityId.value);
    if (related->sequence != 0) params.related_sample_identity().sequence_number(rtps::SequenceNumber_t(uint64_t(related->sequence)));
  }
  View view{data, size};
  try {
    if (w->heartbeat_first) w->entity->assert_liveliness();
    return write(*w->entity, view, params) ? params.sample_identity().sequence_number().to64long() : 0;
  } catch (const std::exception &) {
    return 0;
  }
}

bool shim_await_acknowledgments(shim_writer *w, int64_t timeout_ns) {
  return ok(w->entity->wait_for_acknowledgments(to_duration(timeout_ns)));
}

void shim_writer_delete(shim_writer *w) { delete w; }

shim_reader *shim_reader_new(shim_participant *p, const shim_endpoint_config *config, shim_guid *guid, const char **error) {
  return create<shim_reader>(p, *config, guid, error);
}

shim_inbox *shim_reader_batch(shim_reader *r) { return &r->batch; }

void shim_reader_delete(shim_reader *r) { delete r; }
