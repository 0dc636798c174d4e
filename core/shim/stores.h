#pragma once

// Recognises the calls that a TCPStore makes, and finds the host that it names. shim.cpp uses it.
//
// A TCPStore listens on every interface, and scripts name its host in many ways: MASTER_ADDR, "localhost", a host name
// or a real address. The shim gives it private addresses in all those cases. A wrapper in Python would miss the stores
// of a child interpreter that has another PYTHONPATH, and those of C++ programs.

#include "core/shim/private_sockets.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <netdb.h>

namespace paceline::shim {

/// Whether this thread is in the constructor of c10d::TCPStore, which opens both the listener and the connection.
inline bool isMakingStore() {
    // backtrace() loads libgcc_s. Before PyTorch has loaded its own, that could be one which is too old for it.
    void* torch = dlopen("libtorch_cpu.so", RTLD_LAZY | RTLD_NOLOAD);
    if (torch == nullptr) {
        return false;
    }
    dlclose(torch);

    constexpr char constructor[] = "_ZN4c10d8TCPStoreC";
    constexpr int maxDepth = 24;
    void* frames[maxDepth];
    const int depth = backtrace(frames, maxDepth);
    for (int index = 0; index < depth; ++index) {
        Dl_info function{};
        if (dladdr(frames[index], &function) != 0 && function.dli_sname != nullptr &&
            std::strncmp(function.dli_sname, constructor, sizeof(constructor) - 1) == 0) {
            return true;
        }
    }
    return false;
}

/// Whether `name` is a name or an address of that host. Loopback counts for this process's own host.
///
/// PACELINE_HOST_ADDRESSES has a line for each host, which lists its real names and addresses with spaces between them.
inline bool hostHasName(const Place& place, int host, const char* name) {
    const bool isLoopback =
        std::strncmp(name, "127.", 4) == 0 || std::strcmp(name, "::1") == 0 || std::strcmp(name, "0.0.0.0") == 0;
    if (isLoopback) {
        return host == place.host;
    }
    const char* word = findVariable("", "PACELINE_HOST_ADDRESSES");
    for (int line = 0; word != nullptr && *word != '\0';) {
        const size_t length = std::strcspn(word, " \n");
        if (line == host && length == std::strlen(name) && std::strncmp(word, name, length) == 0) {
            return true;
        }
        word += length;
        line += *word == '\n' ? 1 : 0;
        word += *word == '\0' ? 0 : 1;
    }
    return false;
}

/// Whether `name`, or one of the `addresses` that it resolves to, belongs to that host.
inline bool isHost(const Place& place, int host, const char* name, const addrinfo* addresses) {
    for (const addrinfo* entry = addresses; entry != nullptr; entry = entry->ai_next) {
        char text[NI_MAXHOST];
        if (getnameinfo(entry->ai_addr, entry->ai_addrlen, text, sizeof(text), nullptr, 0, NI_NUMERICHOST) == 0 &&
            hostHasName(place, host, text)) {
            return true;
        }
    }
    return hostHasName(place, host, name);
}

/// Returns the index of the host whose store is meant by `name`, or -1 if that is no host of the run. `isServedHere`
/// says whether this host has a listener on the store's port.
inline int hostOfStore(const Place& place, const char* name, const addrinfo* addresses, bool isServedHere) {
    // Hosts behind different routers may have the same address. The store is then on this host, or most likely on the
    // first of them.
    const bool namesThisHost = isHost(place, place.host, name, addresses);
    if (namesThisHost && isServedHere) {
        return place.host;
    }
    const char* line = findVariable("", "PACELINE_HOST_ADDRESSES");
    for (int host = 0; line != nullptr; ++host) {
        if (isHost(place, host, name, addresses)) {
            return host;
        }
        line = std::strchr(line, '\n');
        line = line == nullptr ? nullptr : line + 1;
    }
    // The store's server may know itself by a name that the run doesn't know, such as that of its router.
    return namesThisHost || isServedHere ? place.host : -1;
}

} // namespace paceline::shim
