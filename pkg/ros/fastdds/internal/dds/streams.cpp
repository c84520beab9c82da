#include "streams.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <memory>

namespace shim {
namespace {

// RTPS leaves these ports of each domain unused. They lie between those of its multicast and of its first
// participant, so a firewall that lets the domain's range through lets them through too.
constexpr uint32_t first_spare_port = 3, last_spare_port = 9;

// The slow thread acknowledges the streams and keeps the kernel's queue short, whatever Go is doing.
constexpr std::chrono::microseconds longest_pause = std::chrono::milliseconds(250), shortest_pause(500);

// Under a flood, a read gives way after this many datagrams.
constexpr int datagrams_per_read = 4096;

// Linux charges a datagram for its whole allocation, which is at most about this.
constexpr size_t charge_for(size_t datagram) { return 2 * datagram + 1024; }

// Fast DDS asks each of a participant's transports about every address. This one only
// receives, on one port, and leaves all else to the UDP transport, which finds that port taken.
class Inlet final : public transport::TransportInterface {
  using Locator = rtps::Locator_t;
  using Locators = rtps::LocatorList_t;

 public:
  struct Descriptor final : transport::TransportDescriptorInterface {
    Streams &streams;
    explicit Descriptor(Streams &s) : TransportDescriptorInterface(transport::s_maximumMessageSize, 0), streams(s) {}
    TransportInterface *create_transport() const override { return new Inlet(streams); }
    uint32_t min_send_buffer_size() const override { return UINT32_MAX; }
  };

  explicit Inlet(Streams &streams) : TransportInterface(LOCATOR_KIND_UDPv4), descriptor_(streams), streams_(streams) {}

  bool IsLocatorSupported(const Locator &locator) const override { return streams_.owns(locator); }
  bool DoInputLocatorsMatch(const Locator &a, const Locator &b) const override { return a.port == b.port; }
  bool IsInputChannelOpen(const Locator &) const override { return streams_.started(); }
  bool OpenInputChannel(const Locator &, transport::TransportReceiverInterface *receiver, uint32_t) override {
    streams_.start(receiver);
    return true;
  }
  bool CloseInputChannel(const Locator &) override {
    streams_.stop();
    return true;
  }
  uint32_t max_recv_buffer_size() const override { return transport::s_maximumMessageSize; }
  transport::TransportDescriptorInterface *get_configuration() override { return &descriptor_; }

  // Each version of Fast DDS has only some of these three.
  bool init(const rtps::PropertyPolicy *) { return true; }
  bool init(const rtps::PropertyPolicy *, const uint32_t &) { return true; }
  bool is_locator_reachable(const Locator &) { return false; }

  bool is_locator_allowed(const Locator &) const override { return false; }
  bool is_local_locator(const Locator &) const override { return false; }
  Locator RemoteToMainLocal(const Locator &remote) const override { return remote; }
  Locators NormalizeLocator(const Locator &) override { return {}; }
  bool OpenOutputChannel(transport::SendResourceList &, const Locator &) override { return false; }
  void AddDefaultOutputLocator(Locators &) override {}
  void select_locators(rtps::LocatorSelector &) const override {}
  bool getDefaultMetatrafficMulticastLocators(Locators &, uint32_t) const override { return false; }
  bool getDefaultMetatrafficUnicastLocators(Locators &, uint32_t) const override { return false; }
  bool getDefaultUnicastLocators(Locators &, uint32_t) const override { return false; }
  bool fillMetatrafficMulticastLocator(Locator &, uint32_t) const override { return false; }
  bool fillMetatrafficUnicastLocator(Locator &, uint32_t) const override { return false; }
  bool fillUnicastLocator(Locator &, uint32_t) const override { return false; }
  bool configureInitialPeerLocator(Locator &, const rtps::PortParameters &, uint32_t, Locators &) const override { return false; }

 private:
  Descriptor descriptor_;
  Streams &streams_;
};

}  // namespace

Streams::~Streams() {
  stop();
  if (fd_ >= 0) close(fd_);
}

void Streams::offer(fdds::DomainParticipantQos &qos, uint32_t domain, const char *address) {
  address_ = address;
  domain_port_ = qos.wire_protocol().port.getMulticastPort(domain);
  qos.transport().user_transports.push_back(std::make_shared<Inlet::Descriptor>(*this));
}

std::optional<rtps::Locator_t> Streams::locator() {
  if (!address_ || (fd_ < 0 && !bind())) return std::nullopt;
  return rtps::Locator_t(port_);
}

bool Streams::bind() {
  int fd = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (fd < 0) return false;
  int size = socket_buffer_size;
  socklen_t length = sizeof size;
  setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &size, length);
  getsockopt(fd, SOL_SOCKET, SO_RCVBUF, &size, &length);
  for (uint32_t port = domain_port_ + last_spare_port; port >= domain_port_ + first_spare_port; port--) {
    sockaddr_in local{AF_INET, htons(port), {inet_addr(address_)}, {}};
    if (::bind(fd, reinterpret_cast<sockaddr *>(&local), sizeof local) == 0) {
      fd_ = fd;
      capacity_ = size;
      port_ = port;
      return true;
    }
  }
  close(fd);
  return false;
}

void Streams::start(transport::TransportReceiverInterface *receiver) {
  datagram_.resize(transport::s_maximumMessageSize);
  receiver_ = receiver;
  thread_ = std::thread(&Streams::visit, this);
}

void Streams::stop() {
  if (!started()) return;
  {
    std::lock_guard<std::mutex> lock(mutex_);
    receiver_ = nullptr;
  }
  stopped_.notify_one();
  thread_.join();
}

void Streams::read() {
  std::lock_guard<std::mutex> lock(mutex_);
  read_locked();
}

void Streams::read_locked() {
  const rtps::Locator_t here(port_), sender;  // only TCP needs the sender
  for (int i = 0; receiver_ && i < datagrams_per_read; i++) {
    ssize_t size = recv(fd_, datagram_.data(), datagram_.size(), 0);
    if (size < 0) return;
    queued_ += charge_for(size);
    receiver_->OnDataReceived(datagram_.data(), size, here, sender);
  }
}

// Each pause is as long as the streams, at their last pace, take to fill a third of the queue.
void Streams::visit() {
  std::unique_lock<std::mutex> lock(mutex_);
  for (auto pause = shortest_pause; !stopped_.wait_for(lock, pause, [this] { return !receiver_; }); queued_ = 0) {
    read_locked();
    double growth = std::min(capacity_ / 3.0 / (queued_ + 1), 2.0);
    pause = std::clamp(std::chrono::duration_cast<std::chrono::microseconds>(pause * growth), shortest_pause, longest_pause);
  }
}

}  // namespace shim
