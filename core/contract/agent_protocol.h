#pragma once

// How the programs talk to the agent, a Python process that Paceline starts on each host.
//
// Every message is one line of JSON, followed by as many raw bytes as its key `payload_bytes` says. Those bytes are its
// payload. The programs send one request at a time. While the agent works, it may send heartbeats and progress reports.
// It ends with the request's `Reply`, or with an error.
//
// A relative path in a request starts in the agent's workdir, which is Paceline's folder on that host. Both ends of a
// connection come from the same build, and nothing of this protocol is stored, so its keys are free to change.

#include "core/contract/value_types.h"

namespace paceline {

/// The first line of a connection. It tells agent/bootstrap.py where to find or install the agent.
struct AgentHello {
    Text workdir = {};                    ///< It is empty for the host's default folder.
    Text package = {};                    ///< A hash of the agent's files, which names their folder.
    Text ssh = {};                        ///< How the user names the host, for use in messages.
    bool requiresExistingWorkdir = false; ///< Refuses a workdir that Paceline has never used.

    static void fields(auto& self, auto& field) {
        field("workdir", self.workdir);
        field("package", self.package);
        field("ssh", self.ssh);
        field("requires_existing_workdir", self.requiresExistingWorkdir);
    }
};

/// How far a long request has come.
struct AgentProgress {
    Text installing = {};               ///< The packages, the installer's command, or its error.
    std::optional<int> partsBuilt = {}; ///< It is set while the engine is being built.
    std::optional<int> partsInTotal = {};
    Text checked = {};                     ///< The check that a self-test has just finished.
    std::optional<int64_t> doneBytes = {}; ///< It is set while a model is being downloaded.
    std::optional<int64_t> totalBytes = {};

    static void fields(auto& self, auto& field) {
        field("installing", self.installing, Stored::OmitIfEmpty);
        field("parts_built", self.partsBuilt, Stored::OmitIfEmpty);
        field("parts_in_total", self.partsInTotal, Stored::OmitIfEmpty);
        field("checked", self.checked, Stored::OmitIfEmpty);
        field("done_bytes", self.doneBytes, Stored::OmitIfEmpty);
        field("total_bytes", self.totalBytes, Stored::OmitIfEmpty);
    }
};

/// The keys that say what kind of line the agent has sent. Exactly one member is set.
struct AgentEnvelope {
    bool heartbeat = false; ///< The agent is still working, and has nothing to report.
    std::optional<AgentProgress> progress = {};
    std::optional<Message> error = {};
    std::optional<int64_t> payloadBytes = {}; ///< It is set on a reply, whose own keys are on the same line.

    static void fields(auto& self, auto& field) {
        field("heartbeat", self.heartbeat, Stored::OmitIfEmpty);
        field("progress", self.progress, Stored::OmitIfEmpty);
        field("error", self.error, Stored::OmitIfEmpty);
        field("payload_bytes", self.payloadBytes, Stored::OmitIfEmpty);
    }
};

/// The reply of a request that only has to succeed.
struct EmptyReply {
    static void fields(auto& /*self*/, auto& /*field*/) {}
};

} // namespace paceline
