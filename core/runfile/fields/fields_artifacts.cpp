// The field table's rows for the Artifacts tab: what a run records, saves and publishes.

#include "core/runfile/fields/field_table.h"

namespace paceline {

void FieldTable::addRecording() {
    beginSection(QT_TR_NOOP("Artifacts"), QT_TR_NOOP("Recording"));
    add("output.dir", Path, Cold, QT_TR_NOOP("Runs folder"),
        QT_TR_NOOP("Each run gets a directory of its own in this folder"))
        .defaultsTo("runs");
    add("output.fetch_limit_mb", Number, Warm, QT_TR_NOOP("Fetch up to"),
        QT_TR_NOOP("How much of the files that your code writes is fetched from each SSH host. 'paceline fetch' gets "
                   "the rest"))
        .onlyFor(userCodeWorkloads_)
        .atLeast(0)
        .atMost(1e9)
        .defaultsTo(2000)
        .inUnit(QT_TR_NOOP("MB"));
    add("training.eval_every", Integer, Hot, QT_TR_NOOP("Evaluate every"),
        QT_TR_NOOP("How often the model is evaluated on the validation data, as it also is at the end. 0 turns "
                   "evaluation off, unless eval_every_steps is given"))
        .onlyFor(engineWorkloads_)
        .atLeast(0)
        .defaultsTo(1)
        .inUnit(QT_TR_NOOP("epochs"));
    add("training.eval_every_steps", Integer, Hot, QT_TR_NOOP("Also evaluate every"),
        QT_TR_NOOP("The steps between further evaluations within an epoch"))
        .onlyFor(engineWorkloads_)
        .atLeast(1)
        .inUnit(QT_TR_NOOP("steps"));
    add("ddp.timeline", Flag, Warm, QT_TR_NOOP("Timeline"),
        QT_TR_NOOP("Records when each rank computes, communicates and waits. Metrics are recorded either way"))
        .defaultsTo(true);
}

void FieldTable::addCheckpoints() {
    beginSection(QT_TR_NOOP("Artifacts"), QT_TR_NOOP("Checkpoints"), engineWorkloads_);
    add("ddp.checkpoint_every", Integer, Hot, QT_TR_NOOP("Save every"),
        QT_TR_NOOP("The epochs between checkpoints; 0 turns these off. A checkpoint is also saved at the end, on "
                   "stopping and on a failure"))
        .atLeast(0)
        .defaultsTo(1)
        .inUnit(QT_TR_NOOP("epochs"));
    add("training.checkpoint_every_steps", Integer, Hot, QT_TR_NOOP("Also save every"),
        QT_TR_NOOP("The steps between further checkpoints within an epoch"))
        .atLeast(1)
        .inUnit(QT_TR_NOOP("steps"));
    add("training.checkpoint_every_minutes", Number, Hot, QT_TR_NOOP("And at least every"),
        QT_TR_NOOP("The longest time between checkpoints; 0 sets no limit. auto is 10 minutes, or longer if saving "
                   "would take over 2% of the time"))
        .atLeast(0)
        .atMost(1e6)
        .withWords({"auto"})
        .defaultsTo("auto")
        .inUnit(QT_TR_NOOP("minutes"));
    add("training.checkpoint_in_background", Flag, Hot, QT_TR_NOOP("Write in the background"),
        QT_TR_NOOP("Trains on while a checkpoint is written, if the host has the memory for a copy of it"))
        .defaultsTo(true);
    add("training.keep_checkpoints", Integer, Hot, QT_TR_NOOP("Checkpoints to keep"),
        QT_TR_NOOP("How many of the newest checkpoints and artifacts are kept. The best one is kept as well"))
        .atLeast(1)
        .defaultsTo(3);
    add("training.frozen_weights", Choice, Warm, QT_TR_NOOP("Frozen weights"),
        QT_TR_NOOP("store keeps them once for the whole run. rebuild keeps only their checksums, and relies on the "
                   "workload to build the same weights again"))
        .withWords({"store", "rebuild"})
        .defaultsTo("store")
        .onlyFor(pythonEngineWorkloads_);
    add("training.best_metric", Text, Warm, QT_TR_NOOP("Best by"),
        QT_TR_NOOP("The validation metric whose best checkpoint is always kept; none keeps no best"))
        .defaultsTo("val_loss");
    add("training.best_mode", Choice, Warm, QT_TR_NOOP("Best is"),
        QT_TR_NOOP("Whether the metric's lowest or highest value is the best. auto uses its name: min for a loss, "
                   "max for an accuracy"))
        .withWords({"auto", "min", "max"})
        .defaultsTo("auto");
}

void FieldTable::addPublishedWeights() {
    beginSection(QT_TR_NOOP("Artifacts"), QT_TR_NOOP("Published weights"), engineWorkloads_);
    add("workload.artifact_record_format", Choice, Warm, QT_TR_NOOP("Weights format"),
        QT_TR_NOOP("How published weights are stored"))
        .withWords({"safetensors", "torch"})
        .defaultsTo("safetensors");
    add("workload.artifact_precision", Choice, Warm, QT_TR_NOOP("Weights precision"),
        QT_TR_NOOP("The type that published weights are converted to"))
        .withWords({"fp32", "fp16", "bf16", "int8"})
        .defaultsTo("fp32");

    beginAdvancedSection(QT_TR_NOOP("Artifacts"), QT_TR_NOOP("Storage"), engineWorkloads_);
    add("workload.artifact_chunking.chunk_size_bytes", Integer, Warm, QT_TR_NOOP("Chunk size"),
        QT_TR_NOOP("Artifacts are stored in chunks of this size"))
        .atLeast(256)
        .defaultsTo(262144)
        .inUnit(QT_TR_NOOP("bytes"));
}

} // namespace paceline
