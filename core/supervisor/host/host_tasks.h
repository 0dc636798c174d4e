#pragma once

// Runs a task on several hosts in parallel, and collects the results.

#include "core/hosts/host_failure.h"
#include "core/supervisor/host/host_runner.h"

namespace paceline {

using RunnerList = QList<HostRunner*>;
using OnFailure = std::function<void(const std::exception&)>;

/// Runs a copy of `task` on the thread of each host, and waits for all of them. Returns the results by host index.
///
/// If a task fails, `onFailure` is called on the caller's thread, and that host has no result. Without `onFailure`, the
/// first failure is thrown while the other tasks still run, so `task` must then capture what it needs by value.
template <typename Task>
std::map<int, TaskResult<Task>> runOnHosts(const RunnerList& hosts, const Task& task, const OnFailure& onFailure = {}) {
    std::map<int, std::future<TaskResult<Task>>> pending;
    for (HostRunner* host : hosts) {
        pending[host->index()] = host->post(task);
    }
    // The tasks are collected as they end, so that one host's failure doesn't wait for another's build of the engine.
    std::map<int, TaskResult<Task>> results;
    while (!pending.empty()) {
        for (auto entry = pending.begin(); entry != pending.end();) {
            auto& [index, future] = *entry;
            if (future.wait_for(std::chrono::milliseconds(2)) != std::future_status::ready) {
                ++entry;
                continue;
            }
            try {
                results.emplace(index, future.get());
            } catch (const std::exception& error) {
                if (!onFailure) {
                    throw;
                }
                onFailure(error);
            }
            entry = pending.erase(entry);
        }
    }
    return results;
}

/// The name of the host that an error is about. It is empty unless the error is a HostFailure.
inline QString failedHostName(const std::exception& error) {
    const auto* hostFailure = dynamic_cast<const HostFailure*>(&error);
    return hostFailure != nullptr ? hostFailure->host : QString();
}

} // namespace paceline
