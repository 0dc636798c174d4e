#include "core/runs/summary/run_figures.h"

#include "core/base/file.h"
#include "core/support/files.h"
#include "core/support/json_codec.h"

#include <QJsonDocument>

#include <cmath>

namespace paceline {
namespace {

constexpr int figuresFormat = 1;

/// A Figure as figureJson() writes it.
using StoredFigure = std::optional<std::variant<double, QString>>;

/// What is read from `figures.json`. storeFigures() writes these keys.
struct FiguresCache {
    int format = 0;
    int64_t journalBytes = -1;
    RunStage stage = RunStage::Starting;
    int64_t step = 0;
    int64_t totalSteps = 0;
    StoredFigure loss = {};
    StoredFigure validationLoss = {};
    StoredFigure validationAccuracy = {};
    StoredFigure samplesPerSecond = {};
    StoredFigure trainSeconds = {};
    QJsonObject settings = {};
    QJsonObject remark = {}; ///< A Message, or an empty object.

    static void fields(auto& self, auto& field) {
        field("paceline_figures", self.format);
        field("journal_bytes", self.journalBytes);
        field("state", self.stage);
        field("step", self.step);
        field("total_steps", self.totalSteps);
        field("loss", self.loss);
        field("val_loss", self.validationLoss);
        field("val_accuracy", self.validationAccuracy);
        field("samples_per_second", self.samplesPerSecond);
        field("train_seconds", self.trainSeconds);
        field("settings", self.settings);
        field("remark", self.remark);
    }
};

QString figuresFile(const RunDirectory& run) {
    return run.path() + "/figures.json";
}

/// A file that is missing or damaged gives the format 0.
FiguresCache readFiguresCache(const RunDirectory& run) {
    constexpr qint64 maxFileBytes = 1 << 24;
    try {
        return parseJson<FiguresCache>(readFile(figuresFile(run), maxFileBytes));
    } catch (const Failure&) {
        return {};
    }
}

Figure restoreFigure(const StoredFigure& stored) {
    if (!stored) {
        return std::nullopt;
    }
    if (const auto* number = std::get_if<double>(&*stored)) {
        return *number;
    }
    const auto& word = std::get<QString>(*stored);
    if (word == "NaN") {
        return qQNaN();
    }
    return word == "Infinity" ? qInf() : -qInf();
}

/// Replaces each value in an `env` by a short hash. The values may be secrets, and a hash is enough to tell whether two
/// runs had the same one.
QJsonValue withEnvHashed(const QJsonValue& value, bool isInEnv = false) {
    constexpr qsizetype hashDigits = 8;
    if (value.isObject()) {
        QJsonObject object = value.toObject();
        for (const QString& key : object.keys()) {
            object[key] = withEnvHashed(object.value(key), isInEnv || key == "env");
        }
        return object;
    }
    if (value.isArray()) {
        QJsonArray items;
        for (const QJsonValue item : value.toArray()) {
            items.append(withEnvHashed(item, isInEnv));
        }
        return items;
    }
    return isInEnv ? sha256Of(value.toVariant().toString().toStdString()).left(hashDigits) : value;
}

std::optional<Message> remarkOn(const RunState& state) {
    if (const std::optional<Incident> cause = state.failure()) {
        return locatedMessage(*cause);
    }
    const std::optional<Incident> warning = state.activeWarning();
    if (warning && state.isAbandoned()) {
        return locatedMessage(*warning);
    }
    if (state.question && !isOver(state.stage())) {
        return message("question", "The login to %1 waits for an answer. Open the run, or watch it, to give it.")
            .arg(state.question->target);
    }
    if (state.stage() == RunStage::Queued && !state.activities.isEmpty()) {
        return state.activities.first();
    }
    return std::nullopt;
}

bool isNeededForFigures(const PointBatch& batch) {
    return batch.rank == wholeRun &&
           (batch.metric == "loss" || batch.metric == "val_loss" || batch.metric == "val_accuracy");
}

} // namespace

QJsonValue figureJson(Figure figure) {
    if (!figure) {
        return QJsonValue::Null;
    }
    if (std::isfinite(*figure)) {
        return *figure;
    }
    if (std::isnan(*figure)) {
        return "NaN";
    }
    return *figure > 0 ? "Infinity" : "-Infinity";
}

QJsonObject RunFigures::toJson() const {
    return {{"state", spellingOf(stage)},
            {"step", step},
            {"total_steps", totalSteps},
            {"loss", figureJson(loss)},
            {"val_loss", figureJson(validationLoss)},
            {"val_accuracy", figureJson(validationAccuracy)},
            {"samples_per_second", figureJson(samplesPerSecond)},
            {"train_seconds", figureJson(trainSeconds)},
            {"settings", settingsJson},
            {"remark", remark ? paceline::toJson(*remark) : QJsonObject()},
            {"abandoned", abandoned}};
}

void FigureReader::catchUp() {
    bool hasMore = true;
    while (hasMore) {
        RunUpdate update = reader_.read();
        hasMore = !update.journals.empty();
        // A list may follow many runs at once, so their spans, media and most metrics are dropped to save memory.
        for (JournalUpdate& journal : update.journals) {
            journal.spans.clear();
            std::erase_if(journal.rankEvents, [](const RankEvent& event) { return event.as<MediaEvent>() != nullptr; });
            std::erase_if(journal.batches, [](const PointBatch& batch) { return !isNeededForFigures(batch); });
        }
        data_.apply(update);
    }
}

RunFigures FigureReader::read() {
    catchUp();
    const RunState& state = data_.state();
    const RunStage stage = state.stage();
    RunFigures figures{.stage = stage,
                       .step = state.step,
                       .totalSteps = state.totalSteps,
                       .loss = data_.latest(data_.smoothedLoss()),
                       .validationLoss = data_.latest(data_.series("val_loss")),
                       .validationAccuracy = data_.latest(data_.series("val_accuracy")),
                       .settingsJson = withEnvHashed(state.settings().json).toObject(),
                       .remark = remarkOn(state),
                       .abandoned = state.isAbandoned() && !isOver(stage)};
    if (state.trainSeconds > 0) {
        figures.samplesPerSecond = static_cast<double>(state.samples) / state.trainSeconds;
        figures.trainSeconds = state.trainSeconds;
    }
    if (!isOver(stage)) {
        std::vector<Incident> incidents = state.incidents();
        std::erase_if(incidents, [](const Incident& incident) { return incident.kind == "late"; });
        figures.incidentCount = std::ssize(incidents);
        if (!incidents.empty()) {
            figures.latestIncident = locatedMessage(incidents.back());
        }
    }
    return figures;
}

std::optional<RunFigures> storedFigures(const RunDirectory& run, qint64 journalBytes) {
    const FiguresCache cache = readFiguresCache(run);
    if (cache.format != figuresFormat || cache.journalBytes != journalBytes || !isOver(cache.stage)) {
        return std::nullopt;
    }
    RunFigures figures{.stage = cache.stage,
                       .step = cache.step,
                       .totalSteps = cache.totalSteps,
                       .loss = restoreFigure(cache.loss),
                       .validationLoss = restoreFigure(cache.validationLoss),
                       .validationAccuracy = restoreFigure(cache.validationAccuracy),
                       .samplesPerSecond = restoreFigure(cache.samplesPerSecond),
                       .trainSeconds = restoreFigure(cache.trainSeconds),
                       .settingsJson = cache.settings};
    if (!cache.remark.isEmpty()) {
        figures.remark = fromJson<Message>(cache.remark);
    }
    return figures;
}

void storeFigures(const RunDirectory& run, qint64 journalBytes, const RunFigures& figures) {
    if (readFiguresCache(run).format > figuresFormat) {
        return;
    }
    QJsonObject json = figures.toJson();
    json.remove("abandoned");
    json.insert("paceline_figures", figuresFormat);
    json.insert("journal_bytes", journalBytes);
    try {
        // Unlike writeFile(), this replaces a symbolic link and not its target. The directory may come from a stranger.
        writeAtomically(toPath(figuresFile(run)), QJsonDocument(json).toJson(QJsonDocument::Compact).toStdString());
    } catch (const std::exception&) {
        return; // The file is only a cache. The statistics can be read from the journals again.
    }
}

} // namespace paceline
