#pragma once

// A run file after validation, with its defaults filled in.
//
// Each row of the field table in core/runfile/fields has one member here or in a section's header. CONTRIBUTING.md
// shows how to add one.

#include "core/contract/host_spec.h"
#include "core/contract/training_settings.h"
#include "core/contract/traits.h"
#include "core/contract/workload_settings.h"

namespace paceline {

/// The `cluster` section: the hosts, and what happens when one fails.
struct ClusterSettings {
    /// A launch file leaves these out, since no host may see another's variables.
    std::vector<HostSpec> hosts = {};
    Text sshConfig = {};
    /// A run of Paceline 0.1 lacks the key. It resumes on the private network too, which needs less of its hosts.
    NetworkKind network = NetworkKind::Private;
    int maxRestarts = 0;
    int minRanks = 0;
    double deadAfter = 0;
    double hangAfter = 0;
    double aloneAfter = 0;

    static void fields(auto& self, auto& field) {
        field("hosts", self.hosts, Stored::OmitIfEmpty);
        field("ssh_config", self.sshConfig, Stored::OmitIfEmpty);
        field("network", self.network);
        field("max_restarts", self.maxRestarts);
        field("min_ranks", self.minRanks);
        field("dead_after", self.deadAfter);
        field("hang_after", self.hangAfter);
        field("alone_after", self.aloneAfter);
    }
};

/// The `output` section: where the results go.
struct OutputSettings {
    Text dir = {};
    double fetchLimitMb = 0;

    static void fields(auto& self, auto& field) {
        field("dir", self.dir);
        field("fetch_limit_mb", self.fetchLimitMb);
    }
};

/// All settings of a run. They are only ever read into these members: what is written out is `json`, so that the
/// settings of an earlier release are stored again exactly as they were. To change one, use withSetting().
struct Settings {
    Text name = {};
    int version = 0;
    WorkloadSettings workload = {};
    TrainingSettings training = {};
    DdpSettings ddp = {};
    ModelParallelSettings modelParallel = {};
    ClusterSettings cluster = {};
    OutputSettings output = {};
    JsonObject json = {}; ///< What the members were read from. Generic editing and comparison use it.

    [[nodiscard]] WorkloadKind workloadKind() const {
        if (isSet(workload.script.path)) {
            return WorkloadKind::Script;
        }
        if (isSet(workload.fineTune.model)) {
            return WorkloadKind::FineTune;
        }
        return isSet(workload.runtime.workloadFactory) ? WorkloadKind::Python : WorkloadKind::Model;
    }
    [[nodiscard]] const WorkloadTraits& workloadTraits() const { return traitsOf(workloadKind()); }
    [[nodiscard]] const PolicyTraits& policyTraits() const { return traitsOf(ddp.policy); }

    static void fields(auto& self, auto& field) {
        field("name", self.name);
        field("version", self.version);
        field("workload", self.workload);
        field("training", self.training);
        field("ddp", self.ddp);
        field("model_parallel", self.modelParallel);
        field("cluster", self.cluster);
        field("output", self.output);
        field.whole(self.json);
    }
};

} // namespace paceline
