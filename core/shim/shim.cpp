// The socket shim: a library that is preloaded into each rank, and puts its connections on the private network.
//
// The TCPStore, Gloo and NCCL all use libc's sockets. When one of them binds or connects a socket to an address of the
// private network, the shim puts a Unix socket in its place. That leads straight to a rank of the same host, and
// through the relay to any other. Reads and writes aren't wrapped, so they cost nothing extra. Every other address is
// left alone, unless it is that of a TCPStore: see stores.h.
//
// The library must load on any host, so it uses only what glibc has had for many years, and nothing of libstdc++.

#include "core/shim/private_sockets.h"
#include "core/shim/stores.h"

#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <dlfcn.h>
#include <fcntl.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <poll.h>

// These replace libc's functions of the quoted names.
extern "C" {
int shimBind(int socket, const sockaddr* address, socklen_t length) __asm__("bind");
int shimConnect(int socket, const sockaddr* address, socklen_t length) __asm__("connect");
int shimAccept(int socket, sockaddr* address, socklen_t* length) __asm__("accept");
int shimAccept4(int socket, sockaddr* address, socklen_t* length, int flags) __asm__("accept4");
int shimGetSockName(int socket, sockaddr* address, socklen_t* length) __asm__("getsockname");
int shimGetPeerName(int socket, sockaddr* address, socklen_t* length) __asm__("getpeername");
int shimSetSockOpt(int socket, int level, int option, const void* value, socklen_t length) __asm__("setsockopt");
int shimGetIfAddrs(ifaddrs** first) __asm__("getifaddrs");
int shimGetAddrInfo(const char* name, const char* service, const addrinfo* hints,
                    addrinfo** found) __asm__("getaddrinfo");
int shimGetNameInfo(const sockaddr* address, socklen_t length, char* host, socklen_t hostLength, char* service,
                    socklen_t serviceLength, int flags) __asm__("getnameinfo");
char* shimGetEnv(const char* name) __asm__("getenv");
}

namespace paceline::shim {
namespace {

/// The relay's answers to a request for a connection. It sends the first one each second, while the peer still answers.
constexpr char stillConnecting = '.';
constexpr char connected = '+';
constexpr int relaySilenceMilliseconds = 3000;
/// The ports that the shim chooses from. Those above are kept for the stores of scripts.
constexpr unsigned firstChosenPort = 1024;
constexpr unsigned chosenPortCount = 60'000 - firstChosenPort;

// This model needs no function of the dynamic loader, and suits a library that is preloaded.
[[gnu::tls_model("initial-exec")]] thread_local ServerNames serverNames;

/// The function of libc that `Replacement` hides.
template <auto Replacement>
decltype(Replacement) original(const char* name) {
    static void* cached = nullptr;
    void* function = __atomic_load_n(&cached, __ATOMIC_RELAXED);
    if (function == nullptr) {
        function = dlsym(RTLD_NEXT, name);
        __atomic_store_n(&cached, function, __ATOMIC_RELAXED);
    }
    return reinterpret_cast<decltype(Replacement)>(function);
}

int failWith(int error) {
    errno = error;
    return -1;
}

/// Restores errno if the call succeeds, since some versions of libuv read it even then.
template <typename Call>
int keepingErrno(const Call& call) {
    const int errorBefore = errno;
    const int result = call();
    if (result >= 0) {
        errno = errorBefore;
    }
    return result;
}

template <typename Name>
bool bindTo(int socket, const Name& name) {
    return original<shimBind>("bind")(socket, reinterpret_cast<const sockaddr*>(&name), sizeof(name)) == 0;
}

bool connectTo(int socket, const sockaddr_un& name) {
    int result = 0;
    do {
        result = original<shimConnect>("connect")(socket, reinterpret_cast<const sockaddr*>(&name), sizeof(name));
    } while (result != 0 && errno == EINTR);
    return result == 0;
}

bool isStream(int socket) {
    int type = 0;
    socklen_t length = sizeof(type);
    return getsockopt(socket, SOL_SOCKET, SO_TYPE, &type, &length) == 0 && type == SOCK_STREAM;
}

/// A Unix socket's buffer doesn't grow by itself, as that of TCP does. The kernel caps this request.
void enlargeBuffer(int socket) {
    const int bytes = 4 << 20;
    original<shimSetSockOpt>("setsockopt")(socket, SOL_SOCKET, SO_SNDBUF, &bytes, sizeof(bytes));
}

/// Gives `replacement` the number and the flags of `socket`, if `succeeded`. It is closed in any case.
int replaceIf(bool succeeded, int socket, int replacement) {
    const bool closesOnExec = succeeded && (fcntl(socket, F_GETFD) & FD_CLOEXEC) != 0;
    const bool isReplaced = succeeded && fcntl(replacement, F_SETFL, fcntl(socket, F_GETFL)) == 0 &&
                            dup3(replacement, socket, closesOnExec ? O_CLOEXEC : 0) >= 0;
    const int error = errno;
    close(replacement);
    return isReplaced ? 0 : failWith(error);
}

/// Calls `tryPort` with one port after another, until it succeeds or fails for another reason than a port in use.
template <typename TryPort>
bool findFreePort(const TryPort& tryPort) {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    for (unsigned count = 0; count < chosenPortCount; ++count) {
        const unsigned port = firstChosenPort + ((static_cast<unsigned>(now.tv_nsec) + count) % chosenPortCount);
        if (tryPort(static_cast<uint16_t>(port))) {
            return true;
        }
        if (errno != EADDRINUSE) {
            return false;
        }
    }
    return false;
}

/// A closed listener leaves its file behind, which must not keep a program from using that port again.
void removeIfUnused(const sockaddr_un& file) {
    const int probe = ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (!connectTo(probe, file) && errno == ECONNREFUSED) {
        unlink(file.sun_path);
    }
    close(probe);
}

int bindPrivately(const Place& place, int socket, Endpoint wanted) {
    if (wanted.host != place.host) {
        return failWith(EADDRNOTAVAIL);
    }
    if (wanted.port != 0) {
        removeIfUnused(place.portFile(wanted.port));
    }
    const int listener = ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const auto tryPort = [&](uint16_t port) { return bindTo(listener, place.portFile(port)); };
    return replaceIf(listener >= 0 && (wanted.port != 0 ? tryPort(wanted.port) : findFreePort(tryPort)), socket,
                     listener);
}

/// Asks the relay to connect `client` to another host, and waits for its answer.
bool askRelay(int client, Endpoint target) {
    const uint16_t request[] = {htons(target.host), htons(target.port)};
    char answer = send(client, request, sizeof(request), MSG_NOSIGNAL) == sizeof(request) ? stillConnecting : '\0';
    while (answer == stillConnecting) {
        pollfd waiting{client, POLLIN, 0};
        const int readyCount = poll(&waiting, 1, relaySilenceMilliseconds);
        const bool wasInterrupted = readyCount < 0 && errno == EINTR;
        if (!wasInterrupted && (readyCount <= 0 || recv(client, &answer, 1, 0) != 1)) {
            return false;
        }
    }
    return answer == connected;
}

/// It blocks until the connection stands, even if `socket` is non-blocking. A connection that succeeds has therefore
/// reached its listener, as under TCP. Every failure is a refusal, after which the libraries try again.
int connectPrivately(const Place& place, int socket, Endpoint target) {
    const int client = ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const auto tryPort = [&](uint16_t port) {
        ClientName name;
        name.from = {place.host, port};
        name.to = target;
        name.process = static_cast<uint32_t>(getpid());
        return bindTo(client, name);
    };
    if (client < 0 || !findFreePort(tryPort)) {
        return replaceIf(false, socket, client);
    }
    enlargeBuffer(client);
    const bool isConnected = target.host == place.host
                                 ? connectTo(client, place.portFile(target.port))
                                 : connectTo(client, place.file("relay")) && askRelay(client, target);
    errno = ECONNREFUSED;
    return replaceIf(isConnected, socket, client);
}

bool exists(const sockaddr_un& file) {
    return access(file.sun_path, F_OK) == 0;
}

enum class End : uint8_t { Own, Peer };

sockaddr_un unixNameOf(int socket, End end) {
    sockaddr_un name{};
    socklen_t length = sizeof(name) - 1; // The path then always ends in a NUL.
    const auto getName =
        end == End::Own ? original<shimGetSockName>("getsockname") : original<shimGetPeerName>("getpeername");
    const bool isUnix = getName(socket, reinterpret_cast<sockaddr*>(&name), &length) == 0 && name.sun_family == AF_UNIX;
    return isUnix ? name : sockaddr_un{};
}

/// Finds the address of one end of a socket. Returns false if the socket isn't one of the private network.
bool findEndpoint(int socket, End end, Endpoint& endpoint) {
    const Place place = Place::read();
    if (place.folder == nullptr) {
        return false;
    }
    const sockaddr_un ownName = unixNameOf(socket, End::Own);
    ClientName client;
    if (client.read(ownName)) {
        endpoint = end == End::Own ? client.from : client.to;
        return true;
    }
    const int port = place.portOf(ownName);
    if (port < 0) {
        return false;
    }
    endpoint = {place.host, static_cast<uint16_t>(port)};
    if (end == End::Peer && client.read(unixNameOf(socket, End::Peer))) {
        endpoint = client.from;
    }
    return true;
}

/// Overwrites the Unix name that libc has just returned, if the socket is one of the private network.
void translateName(int socket, End end, sockaddr* address, socklen_t capacity, socklen_t* length) {
    Endpoint endpoint;
    if (capacity >= sizeof(sockaddr_in) && address->sa_family == AF_UNIX && findEndpoint(socket, end, endpoint)) {
        const sockaddr_in translated = addressOf(endpoint);
        // Gloo sends the whole structure to its peers, and compares it byte by byte.
        std::memset(address, 0, *length < capacity ? *length : capacity);
        std::memcpy(address, &translated, sizeof(translated));
        *length = sizeof(translated);
    }
}

socklen_t capacityOf(const sockaddr* address, const socklen_t* length) {
    return address != nullptr && length != nullptr ? *length : 0;
}

int finishAccepting(int accepted, sockaddr* address, socklen_t capacity, socklen_t* length) {
    Endpoint ignored;
    if (accepted >= 0 && findEndpoint(accepted, End::Own, ignored)) {
        enlargeBuffer(accepted);
        translateName(accepted, End::Peer, address, capacity, length);
    }
    return accepted;
}

int bindAnywhere(int socket, const sockaddr* address, socklen_t length) {
    const Ipv4Address wanted = Ipv4Address::of(address, length);
    const Place place = Place::read();
    if (place.folder != nullptr && isStream(socket)) {
        if (wanted.isPrivate()) {
            return bindPrivately(place, socket, wanted.endpoint());
        }
        if (wanted.isAny && isMakingStore()) {
            const int result = bindPrivately(place, socket, {place.host, wanted.port});
            if (result == 0) {
                serverNames.expectNew();
            }
            return result;
        }
    }
    return original<shimBind>("bind")(socket, address, length);
}

int connectAnywhere(int socket, const sockaddr* address, socklen_t length) {
    const Ipv4Address target = Ipv4Address::of(address, length);
    const Place place = Place::read();
    if (target.isPrivate() && place.folder != nullptr && isStream(socket)) {
        // A port of this host that has no file may be a script's own TCP listener, which loopback reaches.
        const Endpoint endpoint = target.endpoint();
        if (endpoint.host != place.host || exists(place.portFile(endpoint.port))) {
            return connectPrivately(place, socket, endpoint);
        }
    }
    return original<shimConnect>("connect")(socket, address, length);
}

/// Returns the index of the host to which a TCPStore is to connect, or -1 if the name needs no other address.
int findStoreHost(const Place& place, const char* name, const char* port) {
    if (serverNames.contains(name, port)) {
        return place.host;
    }
    constexpr char privatePrefix[] = "127.77.";
    if (std::strncmp(name, privatePrefix, sizeof(privatePrefix) - 1) == 0) {
        return -1;
    }
    addrinfo* addresses = nullptr;
    const bool isResolved = original<shimGetAddrInfo>("getaddrinfo")(name, nullptr, nullptr, &addresses) == 0;
    const bool isServedHere = exists(place.portFile(static_cast<uint16_t>(parseNumber(port))));
    const int host = hostOfStore(place, name, isResolved ? addresses : nullptr, isServedHere);
    if (isResolved) {
        freeaddrinfo(addresses);
    }
    return host;
}

/// Looks up the private address instead, if a TCPStore asks for one of the run's hosts.
int lookUp(const char* name, const char* service, const addrinfo* hints, addrinfo** found) {
    const Place place = Place::read();
    const bool isForStore = place.folder != nullptr && name != nullptr && service != nullptr && isMakingStore();
    char privateName[INET_ADDRSTRLEN];
    if (const int host = isForStore ? findStoreHost(place, name, service) : -1; host >= 0) {
        const sockaddr_in address = addressOf({static_cast<uint16_t>(host), 0});
        name = inet_ntop(AF_INET, &address.sin_addr, privateName, sizeof(privateName));
    }
    return original<shimGetAddrInfo>("getaddrinfo")(name, service, hints, found);
}

} // namespace
} // namespace paceline::shim

namespace shim = paceline::shim;

int shimBind(int socket, const sockaddr* address, socklen_t length) {
    return shim::keepingErrno([&] { return shim::bindAnywhere(socket, address, length); });
}

int shimConnect(int socket, const sockaddr* address, socklen_t length) {
    return shim::keepingErrno([&] { return shim::connectAnywhere(socket, address, length); });
}

int shimAccept(int socket, sockaddr* address, socklen_t* length) {
    const socklen_t capacity = shim::capacityOf(address, length);
    const int accepted = shim::original<shimAccept>("accept")(socket, address, length);
    return shim::finishAccepting(accepted, address, capacity, length);
}

int shimAccept4(int socket, sockaddr* address, socklen_t* length, int flags) {
    const socklen_t capacity = shim::capacityOf(address, length);
    const int accepted = shim::original<shimAccept4>("accept4")(socket, address, length, flags);
    return shim::finishAccepting(accepted, address, capacity, length);
}

int shimGetSockName(int socket, sockaddr* address, socklen_t* length) {
    const socklen_t capacity = shim::capacityOf(address, length);
    const int result = shim::original<shimGetSockName>("getsockname")(socket, address, length);
    if (result == 0) {
        shim::translateName(socket, shim::End::Own, address, capacity, length);
    }
    return result;
}

int shimGetPeerName(int socket, sockaddr* address, socklen_t* length) {
    const socklen_t capacity = shim::capacityOf(address, length);
    const int result = shim::original<shimGetPeerName>("getpeername")(socket, address, length);
    if (result == 0) {
        shim::translateName(socket, shim::End::Peer, address, capacity, length);
    }
    return result;
}

/// Ignores the options that only TCP has, such as TCP_NODELAY.
int shimSetSockOpt(int socket, int level, int option, const void* value, socklen_t length) {
    return shim::keepingErrno([&] {
        const int result = shim::original<shimSetSockOpt>("setsockopt")(socket, level, option, value, length);
        if (result == 0 || errno != EOPNOTSUPP) {
            return result;
        }
        shim::Endpoint ignored;
        return shim::findEndpoint(socket, shim::End::Own, ignored) ? 0 : shim::failWith(EOPNOTSUPP);
    });
}

/// Adds the interface pace0, by which Gloo and NCCL find the host's address. glibc allocates the list as one block, so
/// freeifaddrs() leaves the added entry alone.
int shimGetIfAddrs(ifaddrs** first) {
    const int result = shim::original<shimGetIfAddrs>("getifaddrs")(first);
    const shim::Place place = shim::Place::read();
    if (result != 0 || *first == nullptr || place.folder == nullptr) {
        return result;
    }
    static char name[] = "pace0";
    static sockaddr_in address;
    static sockaddr_in netmask;
    static ifaddrs entry;
    address = shim::addressOf({place.host, 0});
    netmask = {AF_INET, 0, {htonl(shim::networkMask)}, {}};
    entry.ifa_name = name;
    entry.ifa_flags = IFF_UP | IFF_RUNNING;
    entry.ifa_addr = reinterpret_cast<sockaddr*>(&address);
    entry.ifa_netmask = reinterpret_cast<sockaddr*>(&netmask);
    ifaddrs* last = *first;
    while (last->ifa_next != nullptr) {
        last = last->ifa_next;
    }
    last->ifa_next = &entry;
    return 0;
}

int shimGetAddrInfo(const char* name, const char* service, const addrinfo* hints, addrinfo** found) {
    return shim::lookUp(name, service, hints, found);
}

/// The TCPStore looks up the name of each peer. No DNS server knows these addresses, and asking one can take seconds.
int shimGetNameInfo(const sockaddr* address, socklen_t length, char* host, socklen_t hostLength, char* service,
                    socklen_t serviceLength, int flags) {
    if (shim::Ipv4Address::of(address, length).isPrivate()) {
        flags = (flags | NI_NUMERICHOST) & ~NI_NAMEREQD;
    }
    return shim::original<shimGetNameInfo>("getnameinfo")(address, length, host, hostLength, service, serviceLength,
                                                          flags);
}

/// Lets PACELINE_PINNED_NAME take the place of NAME, where an empty value means that NAME isn't set. Many scripts set
/// GLOO_SOCKET_IFNAME or NCCL_SOCKET_IFNAME themselves, which would otherwise take their traffic to the open network.
char* shimGetEnv(const char* name) {
    if (char* pinned = shim::findVariable("PACELINE_PINNED_", name)) {
        return *pinned == '\0' ? nullptr : pinned;
    }
    return shim::findVariable("", name);
}
