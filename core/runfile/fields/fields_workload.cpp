// The field table's rows for the Workload tab: what a run trains.

#include "core/runfile/fields/field_table.h"

#include <QJsonArray>

namespace paceline {

void FieldTable::addWorkload() {
    beginSection(QT_TR_NOOP("Workload"), QT_TR_NOOP("Run"));
    add("name", Text, Cold, QT_TR_NOOP("Name"),
        QT_TR_NOOP("Names the run and its directory; by default, the file's name"));

    beginSection(QT_TR_NOOP("Workload"), QT_TR_NOOP("Model"));
    add("workload.model.layers", Layers, Cold, QT_TR_NOOP("Layers"),
        QT_TR_NOOP(
            "The layers of a built-in model. Each takes the output of the one before it, unless it names its inputs"))
        .onlyFor({Model});
    add("workload.model.loss", Choice, Cold, QT_TR_NOOP("Loss"),
        QT_TR_NOOP("Use cross_entropy for classification, and mse for regression"))
        .withWords({"cross_entropy", "mse"})
        .defaultsTo("cross_entropy")
        .onlyFor({Model});
}

void FieldTable::addOwnCode() {
    beginSection(QT_TR_NOOP("Workload"), QT_TR_NOOP("Your own code"));
    add("workload.runtime.workload_factory", Text, Cold, QT_TR_NOOP("Python workload"),
        QT_TR_NOOP("module:attribute of the factory that makes your model, data and loss"));
    add("workload.runtime.workload_config", Mapping, Hot, QT_TR_NOOP("Workload settings"),
        QT_TR_NOOP("Your own settings, which are passed to the factory"))
        .onlyFor({Python});
    add("workload.script.path", Path, Cold, QT_TR_NOOP("Script"),
        QT_TR_NOOP("A program written for torchrun. It keeps its own training loop and averaging"));
    add("workload.script.args", Texts, Cold, QT_TR_NOOP("Arguments"), QT_TR_NOOP("The script's command-line arguments"))
        .asArgumentList()
        .changeableOnResume()
        .onlyFor({Script});
    add("workload.script.resume_args", Texts, Warm, QT_TR_NOOP("Arguments to resume"),
        QT_TR_NOOP("Added to the arguments on a restart or a resume, such as --resume"))
        .asArgumentList()
        .onlyFor({Script});
    add("workload.runtime.module_search_roots", Texts, Cold, QT_TR_NOOP("Module folders"),
        QT_TR_NOOP("Folders of code that are copied at launch and put on Python's module path; by default the run "
                   "file's folder, or the script's if it lies outside that"))
        .onlyFor(userCodeWorkloads_);
    add("workload.runtime.exclude", Texts, Cold, QT_TR_NOOP("Left out"),
        QT_TR_NOOP("Patterns, as in .gitignore, that are not copied"))
        .changeableOnResume()
        .onlyFor(userCodeWorkloads_);
    add("workload.runtime.include", Texts, Cold, QT_TR_NOOP("Also copied"),
        QT_TR_NOOP("Patterns, as in .gitignore, that are copied although they are ignored or in a hidden folder"))
        .changeableOnResume()
        .onlyFor(userCodeWorkloads_);
    add("workload.runtime.requirements", Texts, Warm, QT_TR_NOOP("Packages"),
        QT_TR_NOOP("Python packages that each host must have. They are checked before the launch"))
        .onlyFor({Python, Script, FineTune});
}

void FieldTable::addWorkloadIdentity() {
    beginAdvancedSection(QT_TR_NOOP("Workload"), QT_TR_NOOP("Identity and limits"));
    add("workload.supported_workload.workload_id", Text, Cold, QT_TR_NOOP("Workload ID"),
        QT_TR_NOOP("Groups runs and labels artifacts"));
    add("workload.supported_workload.workload_name", Text, Cold, QT_TR_NOOP("Workload name"),
        QT_TR_NOOP("Labels runs and artifacts"));
    add("workload.supported_workload.resource_class", Choice, Cold, QT_TR_NOOP("Runs on"),
        QT_TR_NOOP("The kind of device that the workload needs. A run with ranks on other devices is refused"))
        .withWords({"any", "cpu", "gpu"})
        .defaultsTo("any");
    add("workload.model_schema_hash", Text, Cold, QT_TR_NOOP("Model hash"),
        QT_TR_NOOP("auto, or the hash that the model must have"))
        .defaultsTo("auto")
        .onlyFor(engineWorkloads_);
    add("workload.patch_support", Texts, Cold, QT_TR_NOOP("Changes accepted"),
        QT_TR_NOOP("Which of hot, warm and cold changes a run accepts"))
        .defaultsTo(QJsonArray{"hot", "warm", "cold"});
    add("version", Integer, Cold, QT_TR_NOOP("Format version"), QT_TR_NOOP("The version of the run file's format"))
        .atLeast(1)
        .atMost(1)
        .defaultsTo(1);
}

} // namespace paceline
