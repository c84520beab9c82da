#include "participant.hpp"

#include <chrono>
#include <memory>
#include <sstream>
#include <thread>

using namespace shim;

namespace {

constexpr const char *loopback_address = "127.0.0.1";
constexpr const char *discovery_group = "239.255.0.1";

// How many participants of a host are looked for by unicast, as in rmw_fastrtps.
constexpr uint32_t participants_per_host = 32;

// A new Fast DDS participant greets the others before it listens, so on a busy computer it often misses their answer and
// knows them only from their next announcement. A second navigator looks for 1 s, and the default period is 3 s.
constexpr uint32_t announcement_period_ns = 400'000'000;

// Ample time for Fast DDS to unmatch a dropped participant, which takes it a few milliseconds.
constexpr std::chrono::milliseconds unmatching_time(250);

// Port 0 stands for the unicast port of each participant.
void add_peer(fdds::DomainParticipantQos &qos, const std::string &address, uint32_t port = 0) {
  rtps::Locator_t locator(port);
  rtps::IPLocator::setIPv4(locator, address);
  qos.wire_protocol().builtin.initialPeersList.push_back(locator);
}

// Shared memory is left out: it costs threads and a watchdog's wake-ups, and a killed process leaves its files behind.
void use_only_udp(fdds::DomainParticipantQos &qos, shim_reach reach) {
  auto udp = std::make_shared<transport::UDPv4TransportDescriptor>();
  udp->sendBufferSize = udp->receiveBufferSize = socket_buffer_size;
  udp->non_blocking_send = true;
  udp->maxInitialPeersRange = participants_per_host;
  if (reach == SHIM_LOOPBACK) udp->interfaceWhiteList.push_back(loopback_address);
  qos.transport().use_builtin_transports = false;
  qos.transport().user_transports = {udp};
}

void forget_profile_addresses(fdds::DomainParticipantQos &qos) {
  auto &wire = qos.wire_protocol();
  wire.default_unicast_locator_list.clear();
  wire.default_multicast_locator_list.clear();
  wire.builtin.metatrafficUnicastLocatorList.clear();
  wire.builtin.metatrafficMulticastLocatorList.clear();
  wire.builtin.initialPeersList.clear();
}

// Fast DDS listens for multicast unless it is given a unicast locator, even a blank one.
void stop_multicast(fdds::DomainParticipantQos &qos) {
  auto &builtin = qos.wire_protocol().builtin;
  builtin.metatrafficMulticastLocatorList.clear();
  builtin.metatrafficUnicastLocatorList.push_back(rtps::Locator_t());
}

void set_transports(fdds::DomainParticipantQos &qos, const shim_participant_config &config, Streams &streams) {
  bool chosen = config.builtin_transports || !qos.transport().use_builtin_transports || !qos.transport().user_transports.empty();
  if (chosen && config.reach != SHIM_LOOPBACK) return;
  use_only_udp(qos, config.reach);
  // A profile may have settled the ports, for a firewall's sake.
  if (qos.wire_protocol() == fdds::WireProtocolConfigQos()) {
    streams.offer(qos, config.domain, config.reach == SHIM_LOOPBACK ? loopback_address : "0.0.0.0");
  }
}

void set_reach(fdds::DomainParticipantQos &qos, const shim_participant_config &config) {
  uint32_t multicast_port = qos.wire_protocol().port.getMulticastPort(config.domain);
  switch (config.reach) {
    case SHIM_OFF:
      forget_profile_addresses(qos);
      stop_multicast(qos);
      qos.allocation().participants.initial = qos.allocation().participants.maximum = 1;
      qos.allocation().participants.increment = 0;
      return;
    case SHIM_LOOPBACK:  // Fast DDS peers listen for multicast on loopback; Cyclone DDS peers do not.
      forget_profile_addresses(qos);
      add_peer(qos, discovery_group, multicast_port);
      add_peer(qos, loopback_address);
      return;
    case SHIM_LOCALHOST:
      stop_multicast(qos);
      add_peer(qos, loopback_address);
      break;
    case SHIM_SUBNET:  // Any initial peer displaces the default one.
      if (*config.peers) add_peer(qos, discovery_group, multicast_port);
      break;
  }
  std::istringstream peers(config.peers);
  for (std::string peer; peers >> peer;) add_peer(qos, peer);
}

const char *join(shim_participant &p, const shim_participant_config &config) {
  auto factory = fdds::DomainParticipantFactory::get_instance();
  if (*config.profiles && !ok(factory->load_XML_profiles_file(config.profiles))) {
    return "Fast DDS cannot read the profiles file";
  }
  factory->load_profiles();
  // It would run a reader's listener inside a write, and keep tests off the real wire.
  disable_intraprocess_delivery();

  fdds::DomainParticipantQos qos = factory->get_default_participant_qos();
  set_transports(qos, config, p.streams);
  qos.name(config.name);
  qos.user_data().data_vec(bytes_of(config.user_data));
  auto &builtin = qos.wire_protocol().builtin;
  builtin.readerHistoryMemoryPolicy = builtin.writerHistoryMemoryPolicy = rtps::PREALLOCATED_WITH_REALLOC_MEMORY_MODE;
  builtin.use_WriterLivelinessProtocol = true;  // whatever a profile says: shim_write needs it
  auto &announcement_period = builtin.discovery_config.leaseDuration_announcementperiod;
  if (announcement_period.to_ns() > announcement_period_ns) announcement_period = {0, announcement_period_ns};
  // Send to each reader by unicast. Cyclone DDS readers also offer a multicast address, and Fast DDS 2.9 opens only
  // that one once two of them share it. It then aborts on having something for just one of them.
  qos.allocation().locators.max_multicast_locators = 0;
  // Fast DDS would fill a large buffer for each thread that might ever send.
  auto &send_buffers = qos.allocation().send_buffers;
  if (send_buffers.preallocated_number == 0) {
    send_buffers.preallocated_number = 1;
    send_buffers.dynamic = true;
  }
  set_reach(qos, config);

  p.participant = factory->create_participant(config.domain, qos, &p, fdds::StatusMask::none());
  if (!p.participant) return "Fast DDS cannot create a participant";
  p.publisher = p.participant->create_publisher(p.participant->get_default_publisher_qos());
  p.subscriber = p.participant->create_subscriber(p.participant->get_default_subscriber_qos());
  return p.publisher && p.subscriber ? nullptr : "Fast DDS cannot create a publisher and a subscriber";
}

}  // namespace

shim_participant::~shim_participant() {
  if (!participant) return;
  participant->delete_contained_entities();
  fdds::DomainParticipantFactory::get_instance()->delete_participant(participant);
}

void shim_participant::on_reader(const rtps::GUID_t &guid, const std::string &topic, const Bytes &user_data) {
  if (topic.rfind("rq/", 0) == 0 || topic.rfind("rr/", 0) == 0) post(make_event(SHIM_SERVICE_READER, 0, guid), user_data);
}

// A peer that speaks just as its lease ends can be discovered anew while another thread is still dropping it. That
// thread would undo the new match of the discovery endpoints, and the peer, alive but unmatched, would stay unseen for
// ever. So the new match, which follows this call, is held back. It cannot wait for the departure to be announced,
// since Fast DDS makes both calls under one lock.
void shim_participant::on_peer(const rtps::GUID_t &guid, bool arrived) {
  std::lock_guard<std::mutex> lock(peers_mutex);
  auto known = peers.find(guid);
  if (!arrived) {
    if (known != peers.end()) peers.erase(known);
    return;
  }
  if (known != peers.end()) std::this_thread::sleep_for(unmatching_time);
  peers.insert(guid);
}

const char *shim_version(void) { return version; }

shim_participant *shim_participant_new(const shim_participant_config *config, shim_guid *guid, const char **error) {
  try {
    auto p = std::make_unique<shim_participant>();
    p->wake_fd = config->wake_fd;
    if ((*error = join(*p, *config))) return nullptr;
    *guid = to_c(p->participant->guid());
    return p.release();
  } catch (const std::exception &) {
    *error = "Fast DDS cannot open its sockets or threads";
    return nullptr;
  }
}

shim_inbox *shim_participant_inbox(shim_participant *p) { return &p->inbox; }

void shim_read_streams(shim_participant *p) { p->streams.read(); }

void shim_participant_delete(shim_participant *p) { delete p; }

const uint64_t *shim_waiting(shim_inbox *inbox) { return inbox->waiting(); }

size_t shim_take(shim_inbox *inbox, uint8_t *buffer, size_t capacity) { return inbox->take(buffer, capacity); }
