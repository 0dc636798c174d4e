#pragma once

// The bundled workload that fine-tunes a Hugging Face model: its settings, what it is built from, and its preview.

#include "core/contract/choices.h"
#include "core/contract/value_types.h"

namespace paceline {

/// What the model is trained to do. Auto decides by the records.
enum class FineTuneTask : uint8_t { Auto, CausalLm, Classification };
constexpr auto spellings(FineTuneTask /*tag*/) {
    return std::array{"auto", "causal_lm", "classification"};
}

/// Which weights are trained.
enum class FineTuneMethod : uint8_t { Lora, Full };
constexpr auto spellings(FineTuneMethod /*tag*/) {
    return std::array{"lora", "full"};
}

/// `workload.fine_tune`. The field table in core/runfile/fields explains each setting, and has its default.
struct FineTuneSettings {
    Text model = {}; ///< A name on the hub, or the absolute path of a folder on the launching machine.
    Text revision = {};
    FineTuneTask task = {};
    FineTuneMethod method = {};
    int rank = 0;
    double alpha = 0;
    double dropout = 0;
    Texts targetModules = {};
    int maxLength = 0;
    bool gradientCheckpointing = false;
    OrAuto<Precision> dtype = {};
    bool trustRemoteCode = false;
    Text chatTemplate = {};
    Text textColumn = {};
    Text labelColumn = {};
    Texts prompts = {};
    int maxNewTokens = 0;

    [[nodiscard]] bool isModelInFolder() const { return isSet(model) && model.front() == '/'; }

    static void fields(auto& self, auto& field) {
        field("model", self.model, Stored::OmitIfEmpty);
        field("revision", self.revision, Stored::OmitIfEmpty);
        field("task", self.task);
        field("method", self.method);
        field("rank", self.rank);
        field("alpha", self.alpha);
        field("dropout", self.dropout);
        field("target_modules", self.targetModules, Stored::OmitIfEmpty);
        field("max_length", self.maxLength);
        field("gradient_checkpointing", self.gradientCheckpointing);
        field("dtype", self.dtype);
        field("trust_remote_code", self.trustRemoteCode);
        field("chat_template", self.chatTemplate, Stored::OmitIfEmpty);
        field("text_column", self.textColumn, Stored::OmitIfEmpty);
        field("label_column", self.labelColumn, Stored::OmitIfEmpty);
        field("prompts", self.prompts, Stored::OmitIfEmpty);
        field("max_new_tokens", self.maxNewTokens);
    }
};

/// All that the workload is built from on one host: for training, for an export or for a preview.
struct FineTuneConfig {
    FineTuneSettings settings = {};
    Text modelFolder = {};   ///< It has the pretrained model's files, so the workload never asks the hub.
    Text modelRevision = {}; ///< The commit on the hub. It is empty for a model from a folder.
    Text dataRoot = {};
    std::optional<double> validationFraction = {};
    int64_t seed = 0;
    Precision precision = {}; ///< Layout::firstPrecision.

    static void fields(auto& self, auto& field) {
        field("settings", self.settings);
        field("model_folder", self.modelFolder);
        field("model_revision", self.modelRevision);
        field("data_root", self.dataRoot);
        field("validation_fraction", self.validationFraction, Stored::OmitIfEmpty);
        field("seed", self.seed);
        field("precision", self.precision);
    }
};

/// Consecutive tokens of a record, decoded with their special tokens.
struct PreviewSpan {
    Text text = {};
    bool isTrained = false; ///< The loss counts these tokens.
    bool isCutOff = false;  ///< They lie beyond `max_length`, so the model doesn't see them.

    static void fields(auto& self, auto& field) {
        field("text", self.text);
        field("is_trained", self.isTrained);
        field("is_cut_off", self.isCutOff);
    }
};

/// One record as the model sees it.
struct PreviewRecord {
    Text place = {}; ///< Its file and line, such as chats.jsonl:12.
    std::vector<PreviewSpan> spans = {};
    Text label = {};    ///< It is set only for classification.
    int64_t tokens = 0; ///< Before any are cut off.
    int64_t trainedTokens = 0;

    static void fields(auto& self, auto& field) {
        field("place", self.place);
        field("spans", self.spans);
        field("label", self.label);
        field("tokens", self.tokens);
        field("trained_tokens", self.trainedTokens);
    }
};

/// The first records of the data, and the lengths of many more.
struct RecordsPreview {
    Text format = {}; ///< One of messages, sharegpt, prompt_completion, alpaca, text and classification.
    std::vector<PreviewRecord> records = {};
    int64_t recordCount = 0; ///< In all files.
    /// The tokens of each record before any are cut off. Of large data, only the first records are measured.
    std::vector<int64_t> lengths = {};
    int64_t maxLength = 0; ///< Where records are cut: `max_length`, or the model's own limit if that is lower.
    Texts labels = {};     ///< The classes.
    std::vector<Message> notes = {}; ///< What a run would say about the data.

    static void fields(auto& self, auto& field) {
        field("format", self.format);
        field("records", self.records);
        field("record_count", self.recordCount);
        field("lengths", self.lengths);
        field("max_length", self.maxLength);
        field("labels", self.labels);
        field("notes", self.notes);
    }
};

} // namespace paceline
