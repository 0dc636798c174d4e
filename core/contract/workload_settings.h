#pragma once

// The `workload` section of a run file: the model or code to train, and its data.
// The field table in core/runfile/fields explains each setting, and has its default.

#include "core/base/shape.h"
#include "core/contract/choices.h"
#include "core/contract/fine_tune.h"
#include "core/contract/value_types.h"
#include "core/data/formats/data_format.h"

namespace paceline {

/// One entry of `workload.model.layers`, by key. The keys that it may have depend on its `type`.
using LayerSettings = std::map<std::string, std::variant<bool, double, std::string, Shape, std::vector<std::string>>>;

/// A built-in model: `workload.model`.
struct ModelSettings {
    std::vector<LayerSettings> layers = {};
    LossKind loss = {};

    static void fields(auto& self, auto& field) {
        field("layers", self.layers, Stored::OmitIfEmpty);
        field("loss", self.loss);
    }
};

/// The user's code, and the environment that it runs in: `workload.runtime`.
struct RuntimeSettings {
    Text workloadFactory = {};
    Text workloadConfig = {}; ///< JSON in a text, which keeps the order of the keys and every digit.
    Texts moduleSearchRoots = {};
    Texts exclude = {};
    Texts include = {};
    Texts requirements = {};
    Text pythonExecutable = {};
    Environment env = {};
    Texts forwardEnv = {};

    static void fields(auto& self, auto& field) {
        field("workload_factory", self.workloadFactory, Stored::OmitIfEmpty);
        field("workload_config", self.workloadConfig, Stored::OmitIfEmpty);
        field("module_search_roots", self.moduleSearchRoots, Stored::OmitIfEmpty);
        field("exclude", self.exclude, Stored::OmitIfEmpty);
        field("include", self.include, Stored::OmitIfEmpty);
        field("requirements", self.requirements, Stored::OmitIfEmpty);
        field("python_executable", self.pythonExecutable, Stored::OmitIfEmpty);
        field("env", self.env, Stored::OmitIfEmpty);
        field("forward_env", self.forwardEnv, Stored::OmitIfEmpty);
    }
};

/// A script that was written for torchrun: `workload.script`.
struct ScriptSettings {
    Text path = {};
    Texts args = {};
    Texts resumeArgs = {};

    static void fields(auto& self, auto& field) {
        field("path", self.path, Stored::OmitIfEmpty);
        field("args", self.args, Stored::OmitIfEmpty);
        field("resume_args", self.resumeArgs, Stored::OmitIfEmpty);
    }
};

/// Where the data is, and how a built-in model reads it: `workload.dataset`.
struct DatasetSettings {
    Text root = {};
    DataFormat format = DataFormat::Idx;
    Text label = {};
    Texts columns = {};
    Texts dropColumns = {};
    Texts categoricalColumns = {};
    OrAuto<bool> header = {};
    int64_t sequenceLength = 0;
    std::optional<double> validationFraction = {};
    bool normalize = true;
    Text manifestHash = "auto";
    int readerVersion = 1; ///< The settings that Paceline 0.1 stored lack this key.

    static void fields(auto& self, auto& field) {
        field("root", self.root, Stored::OmitIfEmpty);
        field("format", self.format);
        field("label", self.label, Stored::OmitIfEmpty);
        field("columns", self.columns, Stored::OmitIfEmpty);
        field("drop_columns", self.dropColumns, Stored::OmitIfEmpty);
        field("categorical_columns", self.categoricalColumns, Stored::OmitIfEmpty);
        field("header", self.header);
        field("sequence_length", self.sequenceLength);
        field("validation_fraction", self.validationFraction, Stored::OmitIfEmpty);
        field("normalize", self.normalize);
        field("manifest_hash", self.manifestHash);
        field("reader_version", self.readerVersion);
    }
};

/// Labels for runs and artifacts, and the devices that suit: `workload.supported_workload`.
struct WorkloadIdentity {
    Text workloadId = {};
    Text workloadName = {};
    ResourceClass resourceClass = {};

    static void fields(auto& self, auto& field) {
        field("workload_id", self.workloadId, Stored::OmitIfEmpty);
        field("workload_name", self.workloadName, Stored::OmitIfEmpty);
        field("resource_class", self.resourceClass);
    }
};

/// How published weights are cut up: `workload.artifact_chunking`.
struct ArtifactChunking {
    int64_t chunkSizeBytes = 0;

    static void fields(auto& self, auto& field) { field("chunk_size_bytes", self.chunkSizeBytes); }
};

/// The `workload` section. Exactly one of `model.layers`, `fineTune.model`, `runtime.workloadFactory` and `script.path`
/// is set.
struct WorkloadSettings {
    ModelSettings model = {};
    FineTuneSettings fineTune = {};
    RuntimeSettings runtime = {};
    ScriptSettings script = {};
    DatasetSettings dataset = {};
    WorkloadIdentity supportedWorkload = {};
    Text modelSchemaHash = "auto";
    Texts patchSupport = {};
    WeightsFormat artifactRecordFormat = WeightsFormat::Safetensors;
    WeightsPrecision artifactPrecision = WeightsPrecision::Fp32;
    ArtifactChunking artifactChunking = {};

    static void fields(auto& self, auto& field) {
        field("model", self.model);
        field("fine_tune", self.fineTune, Stored::OmitIfEmpty);
        field("runtime", self.runtime, Stored::OmitIfEmpty);
        field("script", self.script, Stored::OmitIfEmpty);
        field("dataset", self.dataset);
        field("supported_workload", self.supportedWorkload);
        field("model_schema_hash", self.modelSchemaHash);
        field("patch_support", self.patchSupport);
        field("artifact_record_format", self.artifactRecordFormat);
        field("artifact_precision", self.artifactPrecision);
        field("artifact_chunking", self.artifactChunking);
    }
};

} // namespace paceline
