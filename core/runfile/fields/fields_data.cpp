// The field table's rows for the Data tab, which are those of `workload.dataset`.

#include "core/runfile/fields/field_table.h"

namespace paceline {

void FieldTable::addData() {
    beginSection(QT_TR_NOOP("Data"), QT_TR_NOOP("Data set"), {Model});
    add("workload.dataset.root", Path, Cold, QT_TR_NOOP("Folder or file"),
        QT_TR_NOOP(
            "The data is copied to each SSH host that has no data_root. Your own code finds its path in PACELINE_DATA"))
        .onlyFor(allWorkloads_);
    add("workload.dataset.format", Choice, Cold, QT_TR_NOOP("Format"), QT_TR_NOOP("How the files are stored"))
        .withWords({"idx", "csv", "npy", "safetensors", "text", "cifar"})
        .withAlias("tsv", "csv")
        .withAlias("numpy", "npy")
        .withAlias("txt", "text")
        .defaultsTo("idx");
    add("workload.dataset.label", Text, Cold, QT_TR_NOOP("Label column"),
        QT_TR_NOOP("The column to predict, by name or by number from 0; by default the one named label, target or "
                   "class, or else the last"))
        .onlyWhen("workload.dataset.format", {"csv"});
    add("workload.dataset.columns", Texts, Cold, QT_TR_NOOP("Input columns"),
        QT_TR_NOOP("The model's inputs, by name or by number from 0; by default all columns but row counters, dates "
                   "and nearly unique text"))
        .onlyWhen("workload.dataset.format", {"csv"});
    add("workload.dataset.drop_columns", Texts, Cold, QT_TR_NOOP("Drop columns"),
        QT_TR_NOOP("Columns to leave out of the model's inputs"))
        .onlyWhen("workload.dataset.format", {"csv"});
    add("workload.dataset.categorical_columns", Texts, Cold, QT_TR_NOOP("Categorical columns"),
        QT_TR_NOOP("Columns that are one-hot encoded, even if they hold numbers"))
        .onlyWhen("workload.dataset.format", {"csv"});
    add("workload.dataset.header", Flag, Cold, QT_TR_NOOP("Header"),
        QT_TR_NOOP("Whether the first row names the columns. auto compares it with the rows below"))
        .withWords({"auto"})
        .defaultsTo("auto")
        .onlyWhen("workload.dataset.format", {"csv"});
    add("workload.dataset.sequence_length", Integer, Cold, QT_TR_NOOP("Sequence length"),
        QT_TR_NOOP("The length of each sample that is cut from the text"))
        .atLeast(1)
        .defaultsTo(128)
        .inUnit(QT_TR_NOOP("bytes"))
        .onlyWhen("workload.dataset.format", {"text"});
    add("workload.dataset.validation_fraction", Number, Cold, QT_TR_NOOP("Validation share"),
        QT_TR_NOOP(
            "The fraction of the samples that is held out for validation, if the folder has no validation files"))
        .greaterThan(0)
        .lessThan(1)
        .onlyFor({Model, FineTune});
    add("workload.dataset.normalize", Flag, Cold, QT_TR_NOOP("Standardise"),
        QT_TR_NOOP("Scales the inputs to mean 0 and standard deviation 1. If this is off, bytes are scaled to the "
                   "range 0 to 1"))
        .defaultsTo(true);
}

void FieldTable::addDataIntegrity() {
    beginAdvancedSection(QT_TR_NOOP("Data"), QT_TR_NOOP("Integrity"));
    add("workload.dataset.manifest_hash", Text, Cold, QT_TR_NOOP("Data hash"),
        QT_TR_NOOP("auto, or the hash that the data must have on every host"))
        .defaultsTo("auto");
    add("workload.dataset.reader_version", Integer, Cold, QT_TR_NOOP("Table reader"),
        QT_TR_NOOP("1 reads a table as Paceline 0.1 did, with row counters as inputs. Resuming a run of 0.1 sets it"))
        .atLeast(1)
        .atMost(2)
        .defaultsTo(2)
        .onlyWhen("workload.dataset.format", {"csv"})
        .onlyFor({Model});
}

} // namespace paceline
