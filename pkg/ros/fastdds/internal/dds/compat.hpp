// Everything that differs between Fast DDS 2.x and 3.x.
#pragma once

#include <fastdds/dds/domain/DomainParticipant.hpp>
#include <fastdds/dds/domain/DomainParticipantFactory.hpp>
#include <fastdds/dds/domain/DomainParticipantListener.hpp>
#include <fastdds/dds/publisher/DataWriter.hpp>
#include <fastdds/dds/publisher/qos/DataWriterQos.hpp>
#include <fastdds/dds/subscriber/DataReader.hpp>
#include <fastdds/dds/subscriber/qos/DataReaderQos.hpp>
#include <fastdds/dds/topic/TopicDataType.hpp>

#ifdef SHIM_FASTDDS3
#include <fastdds/LibrarySettings.hpp>
#include <fastdds/config.hpp>
#include <fastdds/rtps/common/WriteParams.hpp>
#include <fastdds/rtps/transport/TransportInterface.hpp>
#include <fastdds/rtps/transport/UDPv4TransportDescriptor.hpp>
#include <fastdds/utils/IPLocator.hpp>
#else
#include <fastdds/rtps/transport/TransportInterface.h>
#include <fastdds/rtps/transport/UDPv4TransportDescriptor.h>
#include <fastrtps/config.h>
#include <fastrtps/utils/IPLocator.h>
#include <fastrtps/xmlparser/XMLProfileManager.h>
#endif

#include <cstring>
#include <string>
#include <vector>

namespace shim {

namespace fdds = eprosima::fastdds::dds;
namespace transport = eprosima::fastdds::rtps;
using Bytes = std::vector<uint8_t>;

#ifdef SHIM_FASTDDS3
namespace rtps = eprosima::fastdds::rtps;
using Duration = fdds::Duration_t;
constexpr const char *version = FASTDDS_VERSION_STR;
inline bool ok(fdds::ReturnCode_t code) { return code == fdds::RETCODE_OK; }
#else
namespace rtps = eprosima::fastrtps::rtps;
using Duration = eprosima::fastrtps::Duration_t;
constexpr const char *version = FASTRTPS_VERSION_STR;
inline bool ok(ReturnCode_t code) { return code == ReturnCode_t::RETCODE_OK; }
#endif

// Writers lend a View of their CDR bytes; readers receive Bytes.
struct View {
  const uint8_t *data;
  size_t size;
};

inline bool serialize_view(const void *sample, rtps::SerializedPayload_t &payload) {
  auto &view = *static_cast<const View *>(sample);
  if (view.size > payload.max_size) return false;
  std::memcpy(payload.data, view.data, view.size);
  payload.length = view.size;
  payload.encapsulation = CDR_LE;
  return true;
}

inline bool deserialize_bytes(const rtps::SerializedPayload_t &payload, void *sample) {
  static_cast<Bytes *>(sample)->assign(payload.data, payload.data + payload.length);
  return true;
}

inline uint32_t size_of_view(const void *sample) { return static_cast<const View *>(sample)->size; }

constexpr uint32_t encapsulation_size = 4;

#ifdef SHIM_FASTDDS3

// RawType passes CDR bytes through under any type name.
struct RawType : fdds::TopicDataType {
  explicit RawType(const char *name) {
    set_name(name);
    max_serialized_type_size = encapsulation_size;
  }
  bool serialize(const void *const sample, rtps::SerializedPayload_t &payload, fdds::DataRepresentationId_t) override {
    return serialize_view(sample, payload);
  }
  bool deserialize(rtps::SerializedPayload_t &payload, void *sample) override { return deserialize_bytes(payload, sample); }
  uint32_t calculate_serialized_size(const void *const sample, fdds::DataRepresentationId_t) override {
    return size_of_view(sample);
  }
  void *create_data() override { return new Bytes; }
  void delete_data(void *sample) override { delete static_cast<Bytes *>(sample); }
  bool compute_key(rtps::SerializedPayload_t &, rtps::InstanceHandle_t &, bool) override { return false; }
  bool compute_key(const void *const, rtps::InstanceHandle_t &, bool) override { return false; }
};

// A DiscoveryWatcher hears of each remote participant and reader, before it is matched.
struct DiscoveryWatcher : fdds::DomainParticipantListener {
  virtual void on_reader(const rtps::GUID_t &, const std::string &topic, const Bytes &user_data) = 0;
  virtual void on_peer(const rtps::GUID_t &, bool arrived) = 0;
  void on_participant_discovery(fdds::DomainParticipant *, rtps::ParticipantDiscoveryStatus status,
                                const fdds::ParticipantBuiltinTopicData &info, bool &ignore) override {
    ignore = false;
    if (status == rtps::ParticipantDiscoveryStatus::CHANGED_QOS_PARTICIPANT) return;
    on_peer(info.guid, status == rtps::ParticipantDiscoveryStatus::DISCOVERED_PARTICIPANT);
  }
  void on_data_reader_discovery(fdds::DomainParticipant *, rtps::ReaderDiscoveryStatus status,
                                const fdds::SubscriptionBuiltinTopicData &info, bool &ignore) override {
    ignore = false;
    if (status != rtps::ReaderDiscoveryStatus::DISCOVERED_READER) return;
    on_reader(info.guid, info.topic_name.to_string(), info.user_data.data_vec());
  }
};

inline Duration &heartbeat_period(fdds::DataWriterQos &qos) { return qos.reliable_writer_qos().times.heartbeat_period; }
inline Duration &nack_suppression(fdds::DataWriterQos &qos) { return qos.reliable_writer_qos().times.nack_supression_duration; }
inline Duration &ack_delay(fdds::DataReaderQos &qos) { return qos.reliable_reader_qos().times.heartbeat_response_delay; }

inline bool write(fdds::DataWriter &writer, View &view, rtps::WriteParams &params) { return ok(writer.write(&view, params)); }

inline void disable_intraprocess_delivery() {
  eprosima::fastdds::LibrarySettings settings;
  settings.intraprocess_delivery = eprosima::fastdds::INTRAPROCESS_OFF;
  fdds::DomainParticipantFactory::get_instance()->set_library_settings(settings);
}

#else

struct RawType : fdds::TopicDataType {
  explicit RawType(const char *name) {
    setName(name);
    m_typeSize = encapsulation_size;
    auto_fill_type_object(false);
    auto_fill_type_information(false);
  }
  bool serialize(void *sample, rtps::SerializedPayload_t *payload) override { return serialize_view(sample, *payload); }
  bool deserialize(rtps::SerializedPayload_t *payload, void *sample) override { return deserialize_bytes(*payload, sample); }
  std::function<uint32_t()> getSerializedSizeProvider(void *sample) override {
    return [sample] { return size_of_view(sample); };
  }
  void *createData() override { return new Bytes; }
  void deleteData(void *sample) override { delete static_cast<Bytes *>(sample); }
  bool getKey(void *, rtps::InstanceHandle_t *, bool) override { return false; }
};

struct DiscoveryWatcher : fdds::DomainParticipantListener {
  virtual void on_reader(const rtps::GUID_t &, const std::string &topic, const Bytes &user_data) = 0;
  virtual void on_peer(const rtps::GUID_t &, bool arrived) = 0;
  void on_participant_discovery(fdds::DomainParticipant *, rtps::ParticipantDiscoveryInfo &&found) override {
    if (found.status == rtps::ParticipantDiscoveryInfo::CHANGED_QOS_PARTICIPANT) return;
    on_peer(found.info.m_guid, found.status == rtps::ParticipantDiscoveryInfo::DISCOVERED_PARTICIPANT);
  }
  void on_subscriber_discovery(fdds::DomainParticipant *, rtps::ReaderDiscoveryInfo &&found) override {
    if (found.status != rtps::ReaderDiscoveryInfo::DISCOVERED_READER) return;
    on_reader(found.info.guid(), found.info.topicName().to_string(), found.info.m_qos.m_userData.data_vec());
  }
};

inline Duration &heartbeat_period(fdds::DataWriterQos &qos) { return qos.reliable_writer_qos().times.heartbeatPeriod; }
inline Duration &nack_suppression(fdds::DataWriterQos &qos) { return qos.reliable_writer_qos().times.nackSupressionDuration; }
inline Duration &ack_delay(fdds::DataReaderQos &qos) { return qos.reliable_reader_qos().times.heartbeatResponseDelay; }

inline bool write(fdds::DataWriter &writer, View &view, rtps::WriteParams &params) { return writer.write(&view, params); }

inline void disable_intraprocess_delivery() {
  eprosima::fastrtps::LibrarySettingsAttributes settings;
  settings.intraprocess_delivery = eprosima::fastrtps::INTRAPROCESS_OFF;
  eprosima::fastrtps::xmlparser::XMLProfileManager::library_settings(settings);
}

#endif

}  // namespace shim
