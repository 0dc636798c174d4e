#pragma once

// The agent's requests that fetch a pretrained model, and that run a workload outside of training: for a preview of its
// records, or for an export. agent_protocol.h explains how they are sent.

#include "core/contract/agent_runtime_requests.h"
#include "core/contract/launch_spec.h"

namespace paceline {

/// The absolute path of an interpreter.
struct FindPythonReply {
    Text python = {};

    static void fields(auto& self, auto& field) { field("python", self.python); }
};

/// Finds the interpreter that ranks would use. On a machine without PyTorch, it finds one all the same.
struct FindPythonRequest {
    static constexpr std::string_view type = "find_python";
    using Reply = FindPythonReply;

    Text python = {}; ///< As in a RuntimeRequest.

    static void fields(auto& self, auto& field) { field("python", self.python); }
};

/// An interpreter, with all that it needs to run one of Paceline's programs.
struct Interpreter {
    Text python = {};
    Text packages = {}; ///< The folder of a PackagesReply.
    RunVariables variables = {};

    static void fields(auto& self, auto& field) {
        field("python", self.python);
        field("packages", self.packages);
        field("variables", self.variables);
    }
};

/// How much of a pretrained model is needed. Each part includes those before it.
enum class ModelPart : uint8_t { Config, Tokenizer, Weights };
constexpr auto spellings(ModelPart /*tag*/) {
    return std::array{"config", "tokenizer", "weights"};
}

/// Which files of which pretrained model are needed.
struct ModelQuery {
    Text model = {};    ///< A name on the hub, or a folder.
    Text revision = {}; ///< A branch, tag or commit on the hub. Empty means main.
    ModelPart part = {};
    bool withCode = false; ///< The model's own Python files are needed too.

    static void fields(auto& self, auto& field) {
        field("model", self.model);
        field("revision", self.revision);
        field("part", self.part);
        field("with_code", self.withCode);
    }
};

/// The files that a ModelQuery has asked for.
struct ModelFiles {
    Text folder = {};
    Texts names = {}; ///< They are relative to `folder`, which may hold other files too.
    Text commit = {}; ///< It is empty for a model that isn't from the hub.

    static void fields(auto& self, auto& field) {
        field("folder", self.folder);
        field("names", self.names);
        field("commit", self.commit);
    }
};

/// Lists the files that loading a model from a folder needs. It fails if the folder lacks one.
struct ListModelRequest {
    static constexpr std::string_view type = "list_model";
    using Reply = ModelFiles;

    ModelQuery query = {};

    static void fields(auto& self, auto& field) { field("query", self.query); }
};

/// Downloads a model's files into the host's Hugging Face cache. It reports progress, and gives up soon if the hub
/// doesn't answer.
struct DownloadModelRequest {
    static constexpr std::string_view type = "download_model";
    using Reply = ModelFiles;

    Interpreter interpreter = {};
    ModelQuery query = {};
    bool usesOnlyCache = false;
    /// HF_ENDPOINT and HF_TOKEN as the user's machine has them. They must not be stored.
    Environment login = {};

    static void fields(auto& self, auto& field) {
        field("interpreter", self.interpreter);
        field("query", self.query);
        field("uses_only_cache", self.usesOnlyCache);
        field("login", self.login);
    }
};

/// Reads and tokenises the first records of a fine-tune's data.
struct PreviewRecordsRequest {
    static constexpr std::string_view type = "preview_records";
    using Reply = RecordsPreview;

    Interpreter interpreter = {};
    FineTuneConfig config = {};

    static void fields(auto& self, auto& field) {
        field("interpreter", self.interpreter);
        field("config", self.config);
    }
};

/// The absolute path of a new, empty folder in the workdir.
struct BeginExportReply {
    Text folder = {};

    static void fields(auto& self, auto& field) { field("folder", self.folder); }
};

/// Makes a folder for the temporary files of an export. The agent removes it when the connection ends.
struct BeginExportRequest {
    static constexpr std::string_view type = "begin_export";
    using Reply = BeginExportReply;

    static void fields(auto& /*self*/, auto& /*field*/) {}
};

/// What a workload's export() has written. The names are relative to the output folder, which has no symbolic links.
struct ExportedFiles {
    std::map<Text, int64_t> sizes = {}; ///< Of each file.
    Texts folders = {};

    static void fields(auto& self, auto& field) {
        field("sizes", self.sizes);
        field("folders", self.folders);
    }
};

/// What paceline.rank.export is to do.
struct ExportJob {
    LaunchSpec launch = {}; ///< It has one rank, on the CPU.
    Text weights = {};      ///< A file as `paceline export --as model` writes it.
    Text output = {};       ///< The absolute path of the folder to fill.
    bool merges = false;

    static void fields(auto& self, auto& field) {
        field("launch", self.launch);
        field("weights", self.weights);
        field("output", self.output);
        field("merges", self.merges);
    }
};

/// Builds a run's workload, loads weights into its model, and calls its export().
struct RunExportRequest {
    static constexpr std::string_view type = "run_export";
    using Reply = ExportedFiles;

    Text folder = {}; ///< That of the BeginExportReply.
    ExportJob job = {};
    Environment forwarded = {};

    static void fields(auto& self, auto& field) {
        field("folder", self.folder);
        field("job", self.job);
        field("forwarded", self.forwarded);
    }
};

} // namespace paceline
