#pragma once

// The agent's requests that start, steer and watch a run's ranks, and that deal with what runs leave on a host.
// agent_protocol.h explains how they are sent.

#include "core/contract/agent_protocol.h"
#include "core/contract/launch_spec.h"
#include "core/contract/network.h"

namespace paceline {

/// What the supervisor needs to know about the ranks that were started.
struct LaunchRanksReply {
    std::optional<int> storePort = {}; ///< The port of a script's TCPStore.
    std::vector<Message> notes = {};   ///< Warnings about the working folder, for the user.

    static void fields(auto& self, auto& field) {
        field("store_port", self.storePort, Stored::OmitIfEmpty);
        field("notes", self.notes);
    }
};

/// Writes the host's launch file, and starts its process manager, which starts the ranks.
struct LaunchRanksRequest {
    static constexpr std::string_view type = "launch_ranks";
    using Reply = LaunchRanksReply;

    Text folder = {}; ///< The attempt's folder on the host.
    LaunchSpec launch = {};
    /// The forwarded variables. They may be secrets, so they are kept out of the launch file.
    Environment forwarded = {};

    static void fields(auto& self, auto& field) {
        field("folder", self.folder);
        field("launch", self.launch);
        field("forwarded", self.forwarded);
    }
};

/// Replaces the host's order file, and tells its process manager.
struct SendOrderRequest {
    static constexpr std::string_view type = "send_order";
    using Reply = EmptyReply;

    Text folder = {}; ///< The attempt's folder on the host.
    int host = 0;     ///< The host's place in `cluster.hosts`.
    HostOrder order = {};

    static void fields(auto& self, auto& field) {
        field("folder", self.folder);
        field("host", self.host);
        field("order", self.order);
    }
};

/// Asks the host's ranks to save and exit, or kills them.
struct StopRanksRequest {
    static constexpr std::string_view type = "stop_ranks";
    using Reply = EmptyReply;

    Text folder = {}; ///< The attempt's folder on the host.
    int host = 0;     ///< The host's place in `cluster.hosts`.
    bool kill = false;

    static void fields(auto& self, auto& field) {
        field("folder", self.folder);
        field("host", self.host);
        field("kill", self.kill);
    }
};

/// Whether a host's process manager runs, and how much it has journalled. It changes when a rank starts or exits.
struct ProcessManagerStatus {
    bool alive = false;
    int64_t journalBytes = 0; ///< It is -1 if there is no journal yet.

    bool operator==(const ProcessManagerStatus&) const = default;

    static void fields(auto& self, auto& field) {
        field("alive", self.alive);
        field("journal_bytes", self.journalBytes);
    }
};

/// How many new bytes of one file are in the payload of a PollReply.
struct AppendedBytes {
    Text name = {};
    int64_t length = 0;

    static void fields(auto& self, auto& field) {
        field("name", self.name);
        field("length", self.length);
    }
};

/// The state of an attempt on a host. The payload has the new bytes of its files, in the order of `appended`.
struct PollReply {
    ProcessManagerStatus status = {};
    Texts checkpoints = {};               ///< The file names of the checkpoints that the host has.
    std::optional<int64_t> bestStep = {}; ///< The step of the checkpoint that is marked as the best.
    std::vector<AppendedBytes> appended = {};
    bool hasRelay = false; ///< The relay that the request names is running.

    static void fields(auto& self, auto& field) {
        field("status", self.status);
        field("checkpoints", self.checkpoints);
        field("best_step", self.bestStep, Stored::OmitIfEmpty);
        field("appended", self.appended);
        field("has_relay", self.hasRelay);
    }
};

/// A long poll for news of an attempt. The agent replies once the status differs from `knownStatus`, or after
/// `waitSeconds`. Each poll also shows the ranks that their supervisor is alive.
struct PollRequest {
    static constexpr std::string_view type = "poll";
    using Reply = PollReply;

    Text folder = {}; ///< The attempt's folder on the host.
    int host = 0;     ///< The host's place in `cluster.hosts`.
    /// For each log or journal to fetch, the bytes that the supervisor has already.
    std::map<Text, int64_t> offsets = {};
    std::optional<ProcessManagerStatus> knownStatus = {};
    double waitSeconds = 0;
    std::optional<NetworkPlace> relay = {}; ///< The relay to look for. It then stays for as long as this agent does.

    static void fields(auto& self, auto& field) {
        field("folder", self.folder);
        field("host", self.host);
        field("offsets", self.offsets);
        field("known_status", self.knownStatus, Stored::OmitIfEmpty);
        field("wait_seconds", self.waitSeconds);
        field("relay", self.relay, Stored::OmitIfEmpty);
    }
};

/// Frees the room that a run's private copy of the data takes, unless a process manager still uses it.
struct ReleaseDataCopyRequest {
    static constexpr std::string_view type = "release_data_copy";
    using Reply = EmptyReply;

    Text runId = {};
    bool removesAddedFiles = false; ///< If it is false, files that the run added to the data stay.

    static void fields(auto& self, auto& field) {
        field("run_id", self.runId);
        field("removes_added_files", self.removesAddedFiles);
    }
};

/// A file that a run's ranks have written.
struct ListedOutput {
    /// The attempt that this is a kept copy of, or 0 for the working folder.
    int attempt = 0;
    Text name = {};
    int64_t bytes = 0;
    int64_t modifiedMilliseconds = 0;

    static void fields(auto& self, auto& field) {
        field("attempt", self.attempt);
        field("name", self.name);
        field("bytes", self.bytes);
        field("modified_milliseconds", self.modifiedMilliseconds);
    }
};

/// All files that a run's ranks have written on the host.
struct ListOutputsReply {
    std::vector<ListedOutput> files = {};

    static void fields(auto& self, auto& field) { field("files", self.files); }
};

/// Lists the files in a run's working folder that differ from its snapshot, and the copies kept of earlier attempts.
struct ListOutputsRequest {
    static constexpr std::string_view type = "list_outputs";
    using Reply = ListOutputsReply;

    Text work = {};
    Text workRecord = {};
    Text keptOutputs = {};

    static void fields(auto& self, auto& field) {
        field("work", self.work);
        field("work_record", self.workRecord);
        field("kept_outputs", self.keptOutputs);
    }
};

/// The bytes to read from one output file.
struct OutputRange {
    Text path = {};
    int64_t offset = 0;
    int64_t length = 0;

    static void fields(auto& self, auto& field) {
        field("path", self.path);
        field("offset", self.offset);
        field("length", self.length);
    }
};

/// What was read for one OutputRange. The file's size and time are taken after the read, so they reveal a change.
struct OutputBlock {
    bool readable = false;
    int64_t length = 0;
    int64_t fileBytes = 0;
    int64_t modifiedMilliseconds = 0;

    static void fields(auto& self, auto& field) {
        field("readable", self.readable);
        field("length", self.length);
        field("file_bytes", self.fileBytes);
        field("modified_milliseconds", self.modifiedMilliseconds);
    }
};

/// One block for each range, in the request's order. The payload has their bytes, one block after another.
struct ReadOutputsReply {
    std::vector<OutputBlock> blocks = {};

    static void fields(auto& self, auto& field) { field("blocks", self.blocks); }
};

/// Reads from several output files in one round trip.
struct ReadOutputsRequest {
    static constexpr std::string_view type = "read_outputs";
    using Reply = ReadOutputsReply;

    std::vector<OutputRange> ranges = {};

    static void fields(auto& self, auto& field) { field("ranges", self.ranges); }
};

/// One folder or file that Paceline keeps in the workdir, such as `data/KEY` or `work/RUN_ID`.
struct StorageEntry {
    Text name = {};
    int64_t bytes = 0;
    double lastUsed = 0; ///< A Unix time.
    bool inUse = false;
    Text run = {}; ///< The label of the run that it belongs to, if any.

    static void fields(auto& self, auto& field) {
        field("name", self.name);
        field("bytes", self.bytes);
        field("last_used", self.lastUsed);
        field("in_use", self.inUse);
        field("run", self.run, Stored::NullIfEmpty);
    }
};

/// All that Paceline keeps on a host. `paceline files --json` prints it, so its keys and StorageEntry's must stay.
struct StorageListing {
    std::vector<StorageEntry> entries = {};
    Text workdir = {};

    static void fields(auto& self, auto& field) {
        field("entries", self.entries);
        field("workdir", self.workdir);
    }
};

/// Lists what runs have left in the workdir.
struct ListStorageRequest {
    static constexpr std::string_view type = "list_storage";
    using Reply = StorageListing;

    static void fields(auto& /*self*/, auto& /*field*/) {}
};

/// Removes entries of a StorageListing, and then the blobs that no folder uses. It fails on an entry that is in use.
struct DiscardStorageRequest {
    static constexpr std::string_view type = "discard_storage";
    using Reply = EmptyReply;

    Texts names = {};

    static void fields(auto& self, auto& field) { field("names", self.names); }
};

} // namespace paceline
