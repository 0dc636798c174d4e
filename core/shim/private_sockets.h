#pragma once

// How the private network's addresses map to Unix sockets. shim.cpp uses it.
//
// The host with index 0 has the address 127.77.0.1, the next one 127.77.0.2, and so on. A listener on port 5000 of this
// host's address is the Unix socket FOLDER/5000, where FOLDER is a folder that only the user can enter. A socket that
// connects gets an abstract name, which holds both ends of its connection. So a socket's addresses follow from its
// names, and the shim keeps no table that a fork or a dup() could outdate.
//
// paceline/common/socket_folder.py has the same rules for Python.

#include <arpa/inet.h>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <sys/un.h>
#include <unistd.h>

namespace paceline::shim {

constexpr uint32_t networkBits = 0x7f4d0000; // 127.77.0.0
constexpr uint32_t networkMask = 0xffff0000;

/// A port of one host of the private network.
struct Endpoint {
    uint16_t host = 0; ///< The host's index.
    uint16_t port = 0;
};

/// Returns the value of the environment variable whose name is `prefix` and then `name`, or null.
inline char* findVariable(const char* prefix, const char* name) {
    const size_t prefixLength = std::strlen(prefix);
    const size_t nameLength = std::strlen(name);
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
        if (std::strncmp(*entry, prefix, prefixLength) != 0) {
            continue;
        }
        char* rest = *entry + prefixLength;
        if (std::strncmp(rest, name, nameLength) == 0 && rest[nameLength] == '=') {
            return rest + nameLength + 1;
        }
    }
    return nullptr;
}

/// Returns -1 unless `text` is a number from 0 to 65535. strtol() would tie the library to a new glibc.
inline int parseNumber(const char* text) {
    int number = *text == '\0' ? -1 : 0;
    for (; *text != '\0'; ++text) {
        number = (number * 10) + (*text - '0');
        if (*text < '0' || *text > '9' || number > UINT16_MAX) {
            return -1;
        }
    }
    return number;
}

/// This process's place in the network. It is read at each use, so that a forked process may be given another.
struct Place {
    const char* folder = nullptr; ///< It is null in a process that is on no private network.
    uint16_t host = 0;

    static Place read() {
        const char* host = findVariable("", "PACELINE_HOST_INDEX");
        if (host == nullptr) {
            return {};
        }
        return {findVariable("", "PACELINE_SOCKET_FOLDER"), static_cast<uint16_t>(parseNumber(host))};
    }

    [[nodiscard]] sockaddr_un file(const char* name) const {
        sockaddr_un path{AF_UNIX, {}};
        std::snprintf(path.sun_path, sizeof(path.sun_path), "%s/%s", folder, name);
        return path;
    }

    [[nodiscard]] sockaddr_un portFile(uint16_t port) const {
        sockaddr_un path{AF_UNIX, {}};
        std::snprintf(path.sun_path, sizeof(path.sun_path), "%s/%d", folder, port);
        return path;
    }

    /// The inverse of portFile(). Returns -1 for any other name.
    [[nodiscard]] int portOf(const sockaddr_un& name) const {
        const size_t length = std::strlen(folder);
        const bool isInFolder = std::strncmp(name.sun_path, folder, length) == 0 && name.sun_path[length] == '/';
        return isInFolder ? parseNumber(name.sun_path + length + 1) : -1;
    }
};

/// The abstract name of a socket that connects. It has the layout of a sockaddr_un, and the machine's byte order.
struct ClientName {
    sa_family_t family = AF_UNIX;
    char marker[6] = {'\0', 'p', 'a', 'c', 'e', '0'};
    Endpoint from = {};
    Endpoint to = {};
    uint32_t process = 0; ///< With `from.port`, it makes the name unique.

    /// Returns false if `name` is of another kind.
    bool read(const sockaddr_un& name) {
        if (std::memcmp(name.sun_path, marker, sizeof(marker)) != 0) {
            return false;
        }
        std::memcpy(static_cast<void*>(this), &name, sizeof(*this));
        return true;
    }
};

/// An IPv4 address and a port, in the machine's byte order. The address is 0 for anything that isn't IPv4.
struct Ipv4Address {
    uint32_t bits = 0;
    uint16_t port = 0;
    bool isAny = false; ///< It is 0.0.0.0 or ::, which stand for all interfaces.

    /// The TCPStore gives IPv4 addresses in their IPv6 form, ::ffff:127.77.0.1.
    static Ipv4Address of(const sockaddr* address, socklen_t length) {
        if (address != nullptr && length >= sizeof(sockaddr_in) && address->sa_family == AF_INET) {
            sockaddr_in ipv4{};
            std::memcpy(&ipv4, address, sizeof(ipv4));
            return {ntohl(ipv4.sin_addr.s_addr), ntohs(ipv4.sin_port), ipv4.sin_addr.s_addr == INADDR_ANY};
        }
        if (address != nullptr && length >= sizeof(sockaddr_in6) && address->sa_family == AF_INET6) {
            sockaddr_in6 ipv6{};
            std::memcpy(&ipv6, address, sizeof(ipv6));
            if (IN6_IS_ADDR_UNSPECIFIED(&ipv6.sin6_addr)) {
                return {0, ntohs(ipv6.sin6_port), true};
            }
            if (IN6_IS_ADDR_V4MAPPED(&ipv6.sin6_addr)) {
                return {ntohl(ipv6.sin6_addr.s6_addr32[3]), ntohs(ipv6.sin6_port)};
            }
        }
        return {};
    }

    [[nodiscard]] bool isPrivate() const { return (bits & networkMask) == networkBits; }
    [[nodiscard]] Endpoint endpoint() const { return {static_cast<uint16_t>(bits - networkBits - 1), port}; }
};

inline sockaddr_in addressOf(Endpoint endpoint) {
    return {AF_INET, htons(endpoint.port), {htonl(networkBits + endpoint.host + 1)}, {}};
}

} // namespace paceline::shim
