#pragma once

// How to reach a host, and what to use there.

#include "core/contract/value_types.h"

namespace paceline {

/// One entry of `cluster.hosts`. An empty text means that the run file leaves the choice to Paceline.
struct HostSpec {
    Text name = {};
    Text ssh = {}; ///< An alias or user@host:port. It is empty for this machine.
    OrAuto<Texts> devices = {};
    Text python = {};
    std::optional<int64_t> maxBatchSize = {};
    Text workdir = {};
    Text dataRoot = {};
    Text address = {};
    Environment env = {};

    [[nodiscard]] bool isRemote() const { return isSet(ssh); }

    static void fields(auto& self, auto& field) {
        field("name", self.name, Stored::OmitIfEmpty);
        field("ssh", self.ssh, Stored::OmitIfEmpty);
        field("devices", self.devices);
        field("python", self.python, Stored::OmitIfEmpty);
        field("max_batch_size", self.maxBatchSize, Stored::OmitIfEmpty);
        field("workdir", self.workdir, Stored::OmitIfEmpty);
        field("data_root", self.dataRoot, Stored::OmitIfEmpty);
        field("address", self.address, Stored::OmitIfEmpty);
        field("env", self.env, Stored::OmitIfEmpty);
    }
};

} // namespace paceline
