#include "core/runfile/fields/field_table.h"

namespace paceline {

void FieldTable::addData() {
    const QString format = "workload.dataset.format";
    section_ = {QT_TR_NOOP("Data"), QT_TR_NOOP("Data set")};
    add("workload.dataset.root", Path, Cold, QT_TR_NOOP("Folder or file"),
        QT_TR_NOOP("Copied to SSH hosts that name no data_root; your own code finds it in PACELINE_DATA"));
    kinds_ = {Model};
    add("workload.dataset.format", Choice, Cold, QT_TR_NOOP("Format"), QT_TR_NOOP("How the files are stored"))
        .of({"idx", "csv", "npy", "safetensors", "text", "cifar"})
        .spelt("tsv", "csv")
        .spelt("numpy", "npy")
        .spelt("txt", "text")
        .byDefault("idx");
    add("workload.dataset.label", Text, Cold, QT_TR_NOOP("Label column"),
        QT_TR_NOOP("Its name, or its number from 0; by default label, target or class, else the last"))
        .when(format, {"csv"});
    add("workload.dataset.columns", Texts, Cold, QT_TR_NOOP("Input columns"),
        QT_TR_NOOP("Names, or numbers from 0; by default all but row counters, dates and nearly unique text"))
        .when(format, {"csv"});
    add("workload.dataset.drop_columns", Texts, Cold, QT_TR_NOOP("Drop columns"),
        QT_TR_NOOP("Columns that are no inputs"))
        .when(format, {"csv"});
    add("workload.dataset.categorical_columns", Texts, Cold, QT_TR_NOOP("Categorical columns"),
        QT_TR_NOOP("Columns that are one-hot encoded, even if they hold numbers"))
        .when(format, {"csv"});
    add("workload.dataset.header", Flag, Cold, QT_TR_NOOP("Header"),
        QT_TR_NOOP("Whether the first row names the columns. auto compares it with the rows below"))
        .of({"auto"})
        .byDefault("auto")
        .when(format, {"csv"});
    add("workload.dataset.sequence_length", Integer, Cold, QT_TR_NOOP("Sequence length"),
        QT_TR_NOOP("The window for text"))
        .from(1)
        .byDefault(128)
        .in(QT_TR_NOOP("bytes"))
        .when(format, {"text"});
    add("workload.dataset.validation_fraction", Number, Cold, QT_TR_NOOP("Validation share"),
        QT_TR_NOOP("Held out of training, where the folder has no validation files"))
        .above(0)
        .below(1);
    add("workload.dataset.normalize", Flag, Cold, QT_TR_NOOP("Standardise"),
        QT_TR_NOOP("To mean 0 and deviation 1; otherwise bytes are scaled to 0 to 1"))
        .byDefault(true);
    kinds_ = {};

    section_ = {QT_TR_NOOP("Data"), QT_TR_NOOP("Integrity"), true};
    add("workload.dataset.manifest_hash", Text, Cold, QT_TR_NOOP("Data hash"),
        QT_TR_NOOP("auto, or the hash that the data must have on every host"))
        .byDefault("auto");
    kinds_ = {Model};
    add("workload.dataset.reader_version", Integer, Cold, QT_TR_NOOP("Table reader"),
        QT_TR_NOOP("1 reads a table as Paceline 0.1 did, with row counters as inputs. Resuming a run of 0.1 sets it"))
        .from(1)
        .to(2)
        .byDefault(2)
        .when(format, {"csv"});
    kinds_ = {};
}

} // namespace paceline
