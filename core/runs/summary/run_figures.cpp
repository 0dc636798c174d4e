#include "core/runs/summary/run_figures.h"

#include "core/base/file.h"
#include "core/support/files.h"
#include "core/support/wording.h"

#include <QJsonDocument>

#include <cmath>

namespace paceline {
namespace {

constexpr int figuresFormat = 1;

QString figuresFile(const RunDirectory& run) {
    return run.path() + "/figures.json";
}

QJsonObject figuresOnFile(const RunDirectory& run) {
    try {
        return QJsonDocument::fromJson(readFile(figuresFile(run), 1 << 24)).object();
    } catch (const Failure&) {
        return {};
    }
}

Figure figureFromJson(const QJsonValue& value) {
    if (value.isString()) {
        return value == "NaN" ? qQNaN() : value == "Infinity" ? qInf() : -qInf();
    }
    return value.isDouble() ? Figure(value.toDouble()) : std::nullopt;
}

/// Enough to tell whether two runs had the same value.
QJsonValue withEnvHashed(const QJsonValue& value, bool secret = false) {
    if (value.isObject()) {
        QJsonObject object = value.toObject();
        for (const QString& key : object.keys()) {
            object[key] = withEnvHashed(object.value(key), secret || key == "env");
        }
        return object;
    }
    if (value.isArray()) {
        QJsonArray items;
        for (const QJsonValue item : value.toArray()) {
            items.append(withEnvHashed(item, secret));
        }
        return items;
    }
    return secret ? sha256Of(value.toVariant().toString().toStdString()).left(8) : value;
}

std::optional<Message> remarkOn(const RunState& state) {
    if (const std::optional<Incident> cause = state.failure()) {
        return cause->located();
    }
    if (const std::optional<Incident> warning = state.standingWarning(); warning && state.isAbandoned()) {
        return warning->located();
    }
    if (!state.question.isEmpty() && !isOver(state.stage())) {
        return message("question", "The login to %1 waits for an answer. Open the run, or watch it, to give it.")
            .arg(state.question["target"].toString());
    }
    if (state.stage() == Stage::Queued && !state.activities.isEmpty()) {
        return state.activities.first();
    }
    return std::nullopt;
}

} // namespace

QJsonValue figureJson(Figure figure) {
    if (!figure || std::isfinite(*figure)) {
        return figure ? QJsonValue(*figure) : QJsonValue();
    }
    return std::isnan(*figure) ? "NaN" : (*figure > 0 ? "Infinity" : "-Infinity");
}

QJsonObject RunFigures::toJson() const {
    return {{"state", stageName(stage)},
            {"step", step},
            {"total_steps", totalSteps},
            {"loss", figureJson(loss)},
            {"val_loss", figureJson(validationLoss)},
            {"val_accuracy", figureJson(validationAccuracy)},
            {"samples_per_second", figureJson(samplesPerSecond)},
            {"train_seconds", figureJson(trainSeconds)},
            {"settings", settings},
            {"remark", remark},
            {"abandoned", abandoned}};
}

RunFigures FigureReader::read() {
    for (bool more = true; more;) {
        RunUpdate update = reader_.read();
        more = !update.parts.empty();
        for (RunUpdate::Part& part : update.parts) {
            part.spans.clear();
            std::erase_if(part.batches, [](const PointBatch& batch) {
                return batch.rank != wholeRun ||
                       (batch.metric != "loss" && batch.metric != "val_loss" && batch.metric != "val_accuracy");
            });
        }
        data_.apply(update);
    }
    const RunState& state = data_.state();
    const bool trained = state.trainSeconds > 0;
    const std::optional<Message> remark = remarkOn(state);
    std::vector<Incident> troubles = isOver(state.stage()) ? std::vector<Incident>() : state.incidents();
    std::erase_if(troubles, [](const Incident& incident) { return incident.kind == "late"; });
    return {state.stage(),
            state.step,
            state.totalSteps,
            data_.latest(data_.smoothedLoss()),
            data_.latest(data_.series("val_loss")),
            data_.latest(data_.series("val_accuracy")),
            trained ? Figure(static_cast<double>(state.samples) / state.trainSeconds) : std::nullopt,
            trained ? Figure(state.trainSeconds) : std::nullopt,
            withEnvHashed(data_.settings()).toObject(),
            remark ? toJson(*remark) : QJsonObject(),
            state.isAbandoned() && !isOver(state.stage()),
            std::ssize(troubles),
            troubles.empty() ? QJsonObject() : toJson(troubles.back().located())};
}

std::optional<RunFigures> storedFigures(const RunDirectory& run, qint64 journalBytes) {
    const QJsonObject stored = figuresOnFile(run);
    if (stored["paceline_figures"] != figuresFormat || stored["journal_bytes"].toInteger(-1) != journalBytes) {
        return std::nullopt;
    }
    for (const Stage stage : {Stage::Finished, Stage::Stopped, Stage::Failed}) {
        if (stored["state"] == stageName(stage)) {
            return RunFigures{stage,
                              stored["step"].toInteger(),
                              stored["total_steps"].toInteger(),
                              figureFromJson(stored["loss"]),
                              figureFromJson(stored["val_loss"]),
                              figureFromJson(stored["val_accuracy"]),
                              figureFromJson(stored["samples_per_second"]),
                              figureFromJson(stored["train_seconds"]),
                              stored["settings"].toObject(),
                              stored["remark"].toObject()};
        }
    }
    return std::nullopt;
}

void storeFigures(const RunDirectory& run, qint64 journalBytes, const RunFigures& figures) {
    if (figuresOnFile(run).value("paceline_figures").toInt() > figuresFormat) {
        return;
    }
    QJsonObject stored = figures.toJson();
    stored.remove("abandoned");
    stored["paceline_figures"] = figuresFormat;
    stored["journal_bytes"] = journalBytes;
    try {
        // In place of a link, not through it: the directory may be a stranger's.
        writeAtomically(toPath(figuresFile(run)), QJsonDocument(stored).toJson(QJsonDocument::Compact).toStdString());
    } catch (const std::exception&) {
        return; // The journals give them again.
    }
}

} // namespace paceline
