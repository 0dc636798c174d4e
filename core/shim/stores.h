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

/// The names and the ports by which this thread's newest store servers know themselves. The run may not know such a
/// name, which could be that of the host's router.
class ServerNames {
public:
    /// A server binds its port, and then connects to itself. So the next lookup has its name.
    void expectNew() { isExpecting_ = true; }

    bool contains(const char* name, const char* port) {
        char text[maxLength];
        std::snprintf(text, sizeof(text), "%s %s", port, name);
        if (isExpecting_) {
            isExpecting_ = false;
            std::memcpy(texts_[count_++ % capacity], text, sizeof(text));
        }
        bool isKnown = false;
        for (const char* known : texts_) {
            isKnown = isKnown || std::strcmp(known, text) == 0;
        }
        return isKnown;
    }

private:
    static constexpr size_t capacity = 4;
    static constexpr size_t maxLength = 264;

    bool isExpecting_ = false;
    size_t count_ = 0;
    char texts_[capacity][maxLength] = {};
};

/// Whether `test` holds for `name`, or for one of the `addresses` that it resolves to.
template <typename Test>
bool holdsForAnyForm(const char* name, const addrinfo* addresses, const Test& test) {
    for (const addrinfo* entry = addresses; entry != nullptr; entry = entry->ai_next) {
        char text[NI_MAXHOST];
        if (getnameinfo(entry->ai_addr, entry->ai_addrlen, text, sizeof(text), nullptr, 0, NI_NUMERICHOST) == 0 &&
            test(text)) {
            return true;
        }
    }
    return test(name);
}

inline bool isLoopback(const char* name) {
    return std::strncmp(name, "127.", 4) == 0 || std::strcmp(name, "::1") == 0 || std::strcmp(name, "0.0.0.0") == 0;
}

/// Whether `word` is among the words of `line`, which ends at a line feed or with the text.
inline bool hasWord(const char* line, const char* word) {
    while (*line != '\0' && *line != '\n') {
        const size_t length = std::strcspn(line, " \n");
        if (length == std::strlen(word) && std::strncmp(line, word, length) == 0) {
            return true;
        }
        line += line[length] == ' ' ? length + 1 : length;
    }
    return false;
}

/// Returns the index of the host whose store is meant by `name`, or -1 if that is no host of the run. `isServedHere`
/// says whether this host has a listener on the store's port.
///
/// PACELINE_HOST_ADDRESSES has a line for each host, which lists its real names and addresses with spaces between them.
inline int hostOfStore(const Place& place, const char* name, const addrinfo* addresses, bool isServedHere) {
    if (holdsForAnyForm(name, addresses, isLoopback)) {
        return place.host;
    }
    // Hosts behind different routers may have the same address. The store is then on this host if that serves it, and
    // otherwise most likely on the first of them.
    int found = -1;
    const char* line = findVariable("", "PACELINE_HOST_ADDRESSES");
    for (int host = 0; line != nullptr; ++host) {
        const bool isNamed = holdsForAnyForm(name, addresses, [line](const char* form) { return hasWord(line, form); });
        if (isNamed && (found < 0 || (host == place.host && isServedHere))) {
            found = host;
        }
        line = std::strchr(line, '\n');
        line = line == nullptr ? nullptr : line + 1;
    }
    return found;
}

} // namespace paceline::shim
