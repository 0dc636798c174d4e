#include "core/runs/summary/run_list.h"

#include "core/runfile/fields/field_value.h"
#include "core/runs/directory/run_index.h"
#include "core/runs/state/state_texts.h"
#include "core/support/settings_json.h"
#include "core/support/wording.h"

#include <QCollator>
#include <QJsonArray>

#include <algorithm>
#include <cmath>
#include <sys/stat.h>

namespace paceline {
namespace {

void setListedFigures(ListedRun& run, const RunFigures& figures) {
    static_cast<RunFigures&>(run) = figures;
    const Settings settings = settingsFromJson(figures.settingsJson);
    // A run has no settings if its journal is empty or can't be read.
    const bool hasPolicy = !settings.json.isEmpty() && settings.workloadTraits().usesEngine;
    run.policy = hasPolicy ? spellingOf(settings.ddp.policy) : "";
    run.workloadId = settings.workload.supportedWorkload.workloadId;
}

/// `assignment` is KEY=VALUE. Numbers are compared as numbers, so 1e-3 matches 0.001.
bool matchesSetting(const ListedRun& run, const QString& assignment) {
    QJsonValue value = run.settingsJson;
    for (const QString& component : splitKey(assignment.section('=', 0, 0))) {
        value = value.isArray() ? value[component.toInt()] : value[component];
    }
    const QString wanted = assignment.section('=', 1);
    if (value.isDouble()) {
        bool isNumber = false;
        const double number = wanted.toDouble(&isNumber);
        return isNumber && value.toDouble() == number;
    }
    return !value.isUndefined() && settingText(value).compare(wanted, Qt::CaseInsensitive) == 0;
}

/// A run's value in the column that is sorted by: a text, a number, or neither.
struct RunSortKey {
    QString text = {};
    Figure number = {};
};

RunSortKey sortKeyOf(const ListedRun& run, RunOrder order) {
    static const QList<RunStage> activeFirst = {RunStage::Running,  RunStage::Starting, RunStage::Queued,
                                                RunStage::Finished, RunStage::Stopped,  RunStage::Failed};
    switch (order) {
    case RunOrder::Name:
        return {.text = run.directory.name()};
    case RunOrder::State:
        return {.number = activeFirst.indexOf(run.stage)};
    case RunOrder::Started:
        return {.number = run.created.toMSecsSinceEpoch()};
    case RunOrder::Steps:
        return {.number = run.step};
    case RunOrder::Policy:
        return {.text = run.policy};
    case RunOrder::Loss:
        return {.number = std::isnan(run.loss.value_or(0)) ? std::nullopt : run.loss};
    case RunOrder::Speed:
        return {.number = run.samplesPerSecond};
    case RunOrder::Tags:
        return {.text = run.notes.tags.join(' ')};
    }
    return {};
}

} // namespace

RunLister::FileStamp RunLister::stampOf(const QString& file) {
    constexpr qint64 nanosecondsPerSecond = 1'000'000'000;
    struct stat status{};
    ::stat(file.toUtf8().constData(), &status);
    return {.inode = static_cast<qint64>(status.st_ino),
            .bytes = status.st_size,
            .changedAtNanoseconds = status.st_ctim.tv_sec * nanosecondsPerSecond + status.st_ctim.tv_nsec};
}

std::vector<ListedRun> RunLister::list(QDeadlineTimer deadline) {
    const FileStamp indexStamp = stampOf(runIndexFile());
    if (indexStamp != indexStamp_) {
        paths_ = rememberedPaths();
        std::ranges::reverse(paths_); // The newest runs get their statistics first, before the deadline passes.
        indexStamp_ = indexStamp;
    }
    complete_ = true;
    std::vector<ListedRun> runs;
    for (const QString& path : std::as_const(paths_)) {
        if (const ListedRun* run = refresh(path, deadline)) {
            runs.push_back(*run);
        }
    }
    std::ranges::stable_sort(runs, std::greater(), &ListedRun::created);
    return runs;
}

ListedRun RunLister::describe(const RunDirectory& run) {
    if (const ListedRun* listed = refresh(run.path(), QDeadlineTimer::Forever)) {
        return *listed;
    }
    return ListedRun(RunDirectory::open(run.path())); // This throws the Failure that says what is wrong.
}

const ListedRun* RunLister::refresh(const QString& path, QDeadlineTimer deadline) {
    Entry* entry = findOrOpenEntry(path);
    if (entry == nullptr) {
        return nullptr;
    }
    refreshNotes(*entry);
    refreshFigures(*entry, deadline);
    return &entry->run;
}

RunLister::Entry* RunLister::findOrOpenEntry(const QString& path) {
    const FileStamp stamp = stampOf(path + "/run.json");
    const auto known = entries_.find(path);
    if (known != entries_.end()) {
        if (known->second.metadataStamp == stamp) {
            return &known->second;
        }
        // The run has gone, or another has taken its place.
        entries_.erase(known);
        ++revision_;
    }
    if (stamp == FileStamp{}) {
        return nullptr; // The run was removed, or is on a disk that isn't mounted.
    }
    try {
        Entry entry{.run = ListedRun(RunDirectory::open(path)), .metadataStamp = stamp};
        ++revision_;
        return &entries_.emplace(path, std::move(entry)).first->second;
    } catch (const Failure&) {
        return nullptr;
    }
}

void RunLister::refreshNotes(Entry& entry) {
    const FileStamp stamp = stampOf(notesFile(entry.run.directory));
    if (entry.notesStamp == stamp) {
        return;
    }
    entry.notesStamp = stamp;
    ++revision_;
    try {
        entry.run.notes = readNotes(entry.run.directory);
        entry.run.notesProblem.clear();
    } catch (const Failure& failure) {
        entry.run.notes = {};
        entry.run.notesProblem = wording(failure.reason());
    }
}

void RunLister::refreshFigures(Entry& entry, QDeadlineTimer deadline) {
    // Whatever starts the run again makes this journal longer. Its size is taken before anything is read, so that a
    // start in the meantime is noticed by the next call.
    const qint64 journalBytes = stampOf(entry.run.directory.journal()).bytes;
    if (entry.finalAtJournalBytes == journalBytes) {
        return;
    }
    RunFigures figures;
    try {
        figures = readFigures(entry, journalBytes, deadline);
    } catch (const Failure& failure) {
        figures = {.stage = RunStage::Failed, .remark = failure.reason()};
        entry.finalAtJournalBytes = journalBytes;
        entry.reader.reset();
    }
    if (figures.toJson() != entry.run.toJson() || figures.incidentCount != entry.run.incidentCount) {
        setListedFigures(entry.run, figures);
        ++revision_;
    }
}

RunFigures RunLister::readFigures(Entry& entry, qint64 journalBytes, QDeadlineTimer deadline) {
    const RunDirectory& run = entry.run.directory;
    if (!entry.reader) {
        if (std::optional<RunFigures> cached = storedFigures(run, journalBytes)) {
            entry.finalAtJournalBytes = journalBytes;
            return std::move(*cached);
        }
        if (deadline.hasExpired()) {
            RunFigures partial = FigureReader(run, RunReader::Depth::SupervisorOnly).read();
            if (isOver(partial.stage)) {
                complete_ = false;
                return partial;
            }
        }
        entry.reader = std::make_unique<FigureReader>(run);
    }
    // A supervisor that holds the lock may still be writing, even if the run is over.
    const bool wasLocked = run.isLocked();
    RunFigures figures = entry.reader->read();
    if (isOver(figures.stage) && !wasLocked) {
        storeFigures(run, journalBytes, figures);
        entry.finalAtJournalBytes = journalBytes;
        entry.reader.reset();
    }
    return figures;
}

bool matchesSearch(const ListedRun& run, const QString& search) {
    const QStringList words = search.simplified().split(' ', Qt::SkipEmptyParts);
    if (words.isEmpty()) {
        return true;
    }
    const QString date = run.created.toLocalTime().date().toString(Qt::ISODate);
    const QStringList texts = {run.directory.name(),
                               run.directory.folderName(),
                               spellingOf(run.stage),
                               stateText(run.stage),
                               run.policy,
                               run.workloadId,
                               run.notes.note,
                               date};
    const QString allText = (texts + run.notes.tags).join('\n');
    const QLatin1String tagPrefix("tag:");
    return std::ranges::all_of(words, [&](const QString& word) {
        const bool namesTag =
            word.startsWith(tagPrefix) && run.notes.tags.contains(word.mid(tagPrefix.size()), Qt::CaseInsensitive);
        if (namesTag || allText.contains(word, Qt::CaseInsensitive)) {
            return true;
        }
        return word.contains('=') && matchesSetting(run, word);
    });
}

void sortRuns(std::vector<ListedRun>& runs, RunOrder order, bool descending) {
    // The C locale has no collation, and would put run-10 before run-2.
    QCollator collator(QLocale().language() == QLocale::C ? QLocale(QLocale::English) : QLocale());
    collator.setNumericMode(true);
    collator.setCaseSensitivity(Qt::CaseInsensitive);
    std::ranges::stable_sort(runs, [&](const ListedRun& leftRun, const ListedRun& rightRun) {
        const RunSortKey left = sortKeyOf(leftRun, order);
        const RunSortKey right = sortKeyOf(rightRun, order);
        if (left.number && right.number) {
            return descending ? *left.number > *right.number : *left.number < *right.number;
        }
        if (!left.text.isEmpty() && !right.text.isEmpty()) {
            const int comparison = collator.compare(left.text, right.text);
            return descending ? comparison > 0 : comparison < 0;
        }
        // At most one of the two has a value, and that one comes first.
        return left.number.has_value() || !left.text.isEmpty();
    });
}

QJsonObject listedJson(const ListedRun& run) {
    const auto orNull = [](const QString& text) { return text.isEmpty() ? QJsonValue() : text; };
    const QString remark = run.remark ? QString::fromStdString(run.remark->english()) : QString();
    return {{"run", run.directory.folderName()},
            {"name", run.directory.name()},
            {"workload_id", orNull(run.workloadId)},
            {"directory", run.directory.path()},
            {"created", run.created.toString(Qt::ISODate)},
            {"policy", orNull(run.policy)},
            {"state", spellingOf(run.stage)},
            {"step", run.step},
            {"total_steps", run.totalSteps},
            {"loss", figureJson(run.loss)},
            {"val_loss", figureJson(run.validationLoss)},
            {"val_accuracy", figureJson(run.validationAccuracy)},
            {"samples_per_second", figureJson(run.samplesPerSecond)},
            {"train_seconds", figureJson(run.trainSeconds)},
            {"remark", orNull(remark)},
            {"tags", QJsonArray::fromStringList(run.notes.tags)},
            {"note", run.notes.note}};
}

} // namespace paceline
