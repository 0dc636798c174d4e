// The field table's rows for `workload.fine_tune`, which are on the Workload and Data tabs.

#include "core/runfile/fields/field_table.h"

namespace paceline {

void FieldTable::addFineTune() {
    beginSection(QT_TR_NOOP("Workload"), QT_TR_NOOP("Pretrained model"), {FineTune});
    add("workload.fine_tune.model", Text, Cold, QT_TR_NOOP("Model"),
        QT_TR_NOOP("A name on the Hugging Face Hub, such as HuggingFaceTB/SmolLM2-135M-Instruct, or a folder"))
        .onlyFor(allWorkloads_);
    add("workload.fine_tune.method", Choice, Cold, QT_TR_NOOP("Method"),
        QT_TR_NOOP("lora trains a small adapter beside the frozen model, and full trains all weights"))
        .withWords({"lora", "full"})
        .defaultsTo("lora");
    add("workload.fine_tune.rank", Integer, Cold, QT_TR_NOOP("LoRA rank"),
        QT_TR_NOOP("The inner size of the adapter's matrices, which peft calls r"))
        .atLeast(1)
        .atMost(4096)
        .defaultsTo(8)
        .onlyWhen("workload.fine_tune.method", {"lora"});
    add("workload.fine_tune.alpha", Number, Cold, QT_TR_NOOP("LoRA alpha"),
        QT_TR_NOOP("The adapter's output is scaled by alpha divided by the rank"))
        .greaterThan(0)
        .defaultsTo(32)
        .onlyWhen("workload.fine_tune.method", {"lora"});
    add("workload.fine_tune.target_modules", Texts, Cold, QT_TR_NOOP("Target modules"),
        QT_TR_NOOP("The layers that get an adapter, such as q_proj; by default all linear layers but the output"))
        .onlyWhen("workload.fine_tune.method", {"lora"});
    add("workload.fine_tune.gradient_checkpointing", Flag, Warm, QT_TR_NOOP("Gradient checkpointing"),
        QT_TR_NOOP("Computes the activations again in the backward pass, which is slower and takes less memory"))
        .defaultsTo(false);

    beginSection(QT_TR_NOOP("Workload"), QT_TR_NOOP("Sample answers"), {FineTune});
    add("workload.fine_tune.prompts", Texts, Warm, QT_TR_NOOP("Prompts"),
        QT_TR_NOOP("The model answers these at each validation; by default three prompts of the validation data"))
        .withItemCount(0, 16)
        .asSentences();
    add("workload.fine_tune.max_new_tokens", Integer, Warm, QT_TR_NOOP("Longest answer"),
        QT_TR_NOOP("Each answer ends after at most this many tokens. 0 turns the answers off"))
        .atLeast(0)
        .atMost(2048)
        .defaultsTo(48)
        .inUnit(QT_TR_NOOP("tokens"));

    beginAdvancedSection(QT_TR_NOOP("Workload"), QT_TR_NOOP("Model details"), {FineTune});
    add("workload.fine_tune.revision", Text, Cold, QT_TR_NOOP("Revision"),
        QT_TR_NOOP("A branch, tag or commit on the hub; by default main. A run keeps the commit that it began with"));
    add("workload.fine_tune.dtype", Choice, Cold, QT_TR_NOOP("Type of the frozen weights"),
        QT_TR_NOOP("auto is the type of training.precision. Trained weights are always fp32"))
        .withWords({"fp32", "bf16", "fp16", "auto"})
        .withAlias("float32", "fp32")
        .withAlias("bfloat16", "bf16")
        .withAlias("float16", "fp16")
        .defaultsTo("auto")
        .onlyWhen("workload.fine_tune.method", {"lora"});
    add("workload.fine_tune.dropout", Number, Cold, QT_TR_NOOP("LoRA dropout"),
        QT_TR_NOOP("The dropout on the adapter's inputs"))
        .atLeast(0)
        .lessThan(1)
        .defaultsTo(0)
        .onlyWhen("workload.fine_tune.method", {"lora"});
    add("workload.fine_tune.trust_remote_code", Flag, Cold, QT_TR_NOOP("Run the model's own code"),
        QT_TR_NOOP("Lets Python code that comes with the model run on every host. Turn it on only if you trust its "
                   "author"))
        .defaultsTo(false);
}

void FieldTable::addFineTuneRecords() {
    beginSection(QT_TR_NOOP("Data"), QT_TR_NOOP("Records"), {FineTune});
    add("workload.fine_tune.task", Choice, Cold, QT_TR_NOOP("Task"),
        QT_TR_NOOP("causal_lm learns to write, and classification to label a text. auto decides by the columns"))
        .withWords({"auto", "causal_lm", "classification"})
        .defaultsTo("auto");
    add("workload.fine_tune.max_length", Integer, Cold, QT_TR_NOOP("Longest record"),
        QT_TR_NOOP("Longer records are cut short. The model's own limit applies if it is lower"))
        .atLeast(2)
        .atMost(1e6)
        .defaultsTo(1024)
        .inUnit(QT_TR_NOOP("tokens"));
    add("workload.fine_tune.text_column", Text, Cold, QT_TR_NOOP("Text column"),
        QT_TR_NOOP("The column with plain text, or with the text to classify; by default the one named text"));
    add("workload.fine_tune.label_column", Text, Cold, QT_TR_NOOP("Label column"),
        QT_TR_NOOP("The column with the class of each text; by default the one named label"));
    add("workload.fine_tune.chat_template", Text, Cold, QT_TR_NOOP("Chat template"),
        QT_TR_NOOP("A Jinja template that replaces the model's own, or stands in if the model has none"));
}

} // namespace paceline
