#include "core/runfile/fields/field_table.h"

#include <QJsonArray>

namespace paceline {

void FieldTable::addWorkload() {
    section_ = {QT_TR_NOOP("Workload"), QT_TR_NOOP("Run")};
    add("name", Text, Cold, QT_TR_NOOP("Name"),
        QT_TR_NOOP("Names the run and its directory; by default, the file's name"));

    section_ = {QT_TR_NOOP("Workload"), QT_TR_NOOP("Model")};
    add("workload.model.layers", Layers, Cold, QT_TR_NOOP("Layers"),
        QT_TR_NOOP("Each takes the one before it, unless it names its inputs"))
        .forOnly({Model});
    add("workload.model.loss", Choice, Cold, QT_TR_NOOP("Loss"),
        QT_TR_NOOP("cross_entropy for classes, mse for values"))
        .of({"cross_entropy", "mse"})
        .byDefault("cross_entropy")
        .forOnly({Model});

    section_ = {QT_TR_NOOP("Workload"), QT_TR_NOOP("Your own code")};
    add("workload.runtime.workload_factory", Text, Cold, QT_TR_NOOP("Python workload"),
        QT_TR_NOOP("module:attribute of the factory that makes your model, data and loss"));
    add("workload.runtime.workload_config", Mapping, Hot, QT_TR_NOOP("Workload settings"),
        QT_TR_NOOP("Handed to the factory"))
        .forOnly({Python});
    add("workload.script.path", Path, Cold, QT_TR_NOOP("Script"),
        QT_TR_NOOP("A program written for torchrun. It keeps its own training loop and averaging"));
    add("workload.script.args", Texts, Cold, QT_TR_NOOP("Arguments"), QT_TR_NOOP("Given to the script"))
        .asArguments()
        .resumable()
        .forOnly({Script});
    add("workload.script.resume_args", Texts, Warm, QT_TR_NOOP("Arguments to resume"),
        QT_TR_NOOP("Added to the arguments on a restart or a resume, such as --resume"))
        .asArguments()
        .forOnly({Script});
    add("workload.runtime.module_search_roots", Texts, Cold, QT_TR_NOOP("Module folders"),
        QT_TR_NOOP("Copied at launch, and put on the module path; by default the run file's folder, or the script's if "
                   "it lies outside that"))
        .forOnly({Python, Script});
    add("workload.runtime.exclude", Texts, Cold, QT_TR_NOOP("Left out"),
        QT_TR_NOOP("Patterns, as in .gitignore, that are not copied"))
        .resumable()
        .forOnly({Python, Script});
    add("workload.runtime.include", Texts, Cold, QT_TR_NOOP("Also copied"),
        QT_TR_NOOP("Patterns, as in .gitignore, that are copied although they are ignored or in a hidden folder"))
        .resumable()
        .forOnly({Python, Script});
    add("workload.runtime.requirements", Texts, Warm, QT_TR_NOOP("Packages"),
        QT_TR_NOOP("Looked for on each host before launch"))
        .forOnly({Python, Script});

    section_ = {QT_TR_NOOP("Workload"), QT_TR_NOOP("Identity and limits"), true};
    add("workload.supported_workload.workload_id", Text, Cold, QT_TR_NOOP("Workload ID"),
        QT_TR_NOOP("Groups runs and labels artifacts"));
    add("workload.supported_workload.workload_name", Text, Cold, QT_TR_NOOP("Workload name"),
        QT_TR_NOOP("Labels runs and artifacts"));
    add("workload.supported_workload.resource_class", Choice, Cold, QT_TR_NOOP("Runs on"),
        QT_TR_NOOP("Other devices are refused"))
        .of({"any", "cpu", "gpu"})
        .byDefault("any");
    add("workload.model_schema_hash", Text, Cold, QT_TR_NOOP("Model hash"),
        QT_TR_NOOP("auto, or the hash that the model must have"))
        .byDefault("auto")
        .forOnly({Model, Python});
    add("workload.patch_support", Texts, Cold, QT_TR_NOOP("Changes accepted"),
        QT_TR_NOOP("Which of hot, warm and cold changes a run accepts"))
        .byDefault(QJsonArray{"hot", "warm", "cold"});
    add("version", Integer, Cold, QT_TR_NOOP("Format version"), QT_TR_NOOP("The version of the run file's format"))
        .from(1)
        .to(1)
        .byDefault(1);
}

void FieldTable::addArtifacts() {
    section_ = {QT_TR_NOOP("Artifacts"), QT_TR_NOOP("Recording")};
    add("output.dir", Path, Cold, QT_TR_NOOP("Runs folder"), QT_TR_NOOP("Each run gets a directory in it"))
        .byDefault("runs");
    add("output.fetch_limit_mb", Number, Warm, QT_TR_NOOP("Fetch up to"),
        QT_TR_NOOP("Of the files that your code writes on each SSH host. 'paceline fetch' gets the rest"))
        .forOnly({Python, Script})
        .from(0)
        .to(1e9)
        .byDefault(2000)
        .in(QT_TR_NOOP("MB"));
    add("training.eval_every", Integer, Hot, QT_TR_NOOP("Evaluate every"), QT_TR_NOOP("Also at the end; 0 is never"))
        .forOnly({Model, Python})
        .from(0)
        .byDefault(1)
        .in(QT_TR_NOOP("epochs"));
    add("ddp.timeline", Flag, Warm, QT_TR_NOOP("Timeline"),
        QT_TR_NOOP("Records what each rank does when; metrics are kept either way"))
        .byDefault(true);

    kinds_ = {Model, Python};
    section_ = {QT_TR_NOOP("Artifacts"), QT_TR_NOOP("Checkpoints")};
    add("ddp.checkpoint_every", Integer, Hot, QT_TR_NOOP("Save every"),
        QT_TR_NOOP("Also at the end, on stopping and on a failure; 0 is not by epochs"))
        .from(0)
        .byDefault(1)
        .in(QT_TR_NOOP("epochs"));
    add("training.checkpoint_every_steps", Integer, Hot, QT_TR_NOOP("Also save every"), QT_TR_NOOP("Within epochs"))
        .from(1)
        .in(QT_TR_NOOP("steps"));
    add("training.checkpoint_every_minutes", Number, Hot, QT_TR_NOOP("And at least every"),
        QT_TR_NOOP("auto is 10 minutes, or longer where saving would take over 2% of the time; 0 is not by the clock"))
        .from(0)
        .to(1e6)
        .of({"auto"})
        .byDefault("auto")
        .in(QT_TR_NOOP("minutes"));
    add("training.keep_checkpoints", Integer, Hot, QT_TR_NOOP("Keep"),
        QT_TR_NOOP("Older checkpoints and artifacts are removed, apart from the best"))
        .from(1)
        .byDefault(3);
    add("training.best_metric", Text, Warm, QT_TR_NOOP("Best by"),
        QT_TR_NOOP("The validation metric whose best checkpoint is always kept; none keeps no best"))
        .byDefault("val_loss");
    add("training.best_mode", Choice, Warm, QT_TR_NOOP("Best is"),
        QT_TR_NOOP("The lowest or the highest value. auto goes by the name: min for a loss, max for an accuracy"))
        .of({"auto", "min", "max"})
        .byDefault("auto");

    section_ = {QT_TR_NOOP("Artifacts"), QT_TR_NOOP("Published weights")};
    add("workload.artifact_record_format", Choice, Warm, QT_TR_NOOP("Weights format"),
        QT_TR_NOOP("How published weights are stored"))
        .of({"safetensors", "torch"})
        .byDefault("safetensors");
    add("workload.artifact_precision", Choice, Warm, QT_TR_NOOP("Weights precision"),
        QT_TR_NOOP("Published weights are converted to this"))
        .of({"fp32", "fp16", "bf16", "int8"})
        .byDefault("fp32");

    section_ = {QT_TR_NOOP("Artifacts"), QT_TR_NOOP("Storage"), true};
    add("workload.artifact_chunking.chunk_size_bytes", Integer, Warm, QT_TR_NOOP("Chunk size"),
        QT_TR_NOOP("Artifacts are stored in pieces of this size"))
        .from(256)
        .byDefault(262144)
        .in(QT_TR_NOOP("bytes"));
}

} // namespace paceline
