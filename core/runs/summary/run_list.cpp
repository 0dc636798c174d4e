#include "core/runs/summary/run_list.h"

#include "core/runfile/fields/field_value.h"
#include "core/runs/directory/run_index.h"
#include "core/runs/summary/summary.h"
#include "core/support/files.h"
#include "core/support/wording.h"

#include <QCollator>

#include <cmath>
#include <sys/stat.h>

namespace paceline {
namespace {

bool hasSetting(const ListedRun& run, const QString& word) {
    QJsonValue value = run.settings;
    for (const QString& step : splitKey(word.section('=', 0, 0))) {
        value = value.isArray() ? value[step.toInt()] : value[step];
    }
    bool isNumber = false;
    const QString wanted = word.section('=', 1);
    const double number = wanted.toDouble(&isNumber);
    return value.isDouble() ? isNumber && value.toDouble() == number
                            : !value.isUndefined() && settingText(value).compare(wanted, Qt::CaseInsensitive) == 0;
}

/// Text, a number, or nothing.
std::pair<QString, Figure> sortKeyOf(const ListedRun& run, RunOrder order) {
    switch (order) {
    case RunOrder::Name:
        return {run.directory.name(), {}};
    case RunOrder::State:
        return {{},
                QList{Stage::Running, Stage::Starting, Stage::Queued, Stage::Finished, Stage::Stopped, Stage::Failed}
                    .indexOf(run.stage)};
    case RunOrder::Started:
        return {{}, run.created.toMSecsSinceEpoch()};
    case RunOrder::Steps:
        return {{}, run.step};
    case RunOrder::Policy:
        return {run.policy(), {}};
    case RunOrder::Loss:
        return {{}, std::isnan(run.loss.value_or(0)) ? std::nullopt : run.loss};
    case RunOrder::Speed:
        return {{}, run.samplesPerSecond};
    case RunOrder::Tags:
        return {run.notes.tags.join(' '), {}};
    }
    return {};
}

} // namespace

QString ListedRun::policy() const {
    return workloadKind(settings) == WorkloadKind::Script ? QString() : settings["ddp"]["policy"].toString();
}

RunLister::Stamp RunLister::stampOf(const QString& file) {
    struct stat facts{};
    ::stat(file.toUtf8().constData(), &facts);
    return {static_cast<qint64>(facts.st_ino), facts.st_size,
            facts.st_ctim.tv_sec * 1'000'000'000 + facts.st_ctim.tv_nsec};
}

std::vector<ListedRun> RunLister::list(QDeadlineTimer deadline) {
    if (const Stamp index = stampOf(runIndexFile()); index != index_) {
        paths_ = rememberedPaths();
        std::ranges::reverse(paths_);
        index_ = index;
    }
    complete_ = true;
    std::vector<ListedRun> runs;
    for (const QString& path : std::as_const(paths_)) {
        if (const ListedRun* run = look(path, deadline)) {
            runs.push_back(*run);
        }
    }
    std::ranges::stable_sort(runs, std::greater(), &ListedRun::created);
    return runs;
}

ListedRun RunLister::describe(const RunDirectory& run) {
    const ListedRun* found = look(run.path(), QDeadlineTimer::Forever);
    return found != nullptr ? *found : ListedRun(RunDirectory::open(run.path()));
}

const ListedRun* RunLister::look(const QString& path, QDeadlineTimer deadline) {
    const Stamp header = stampOf(path + "/run.json");
    auto found = entries_.find(path);
    if (found == entries_.end() || found->second.header != header) {
        revision_ += static_cast<qint64>(entries_.erase(path));
        if (header == Stamp{}) {
            return nullptr; // Removed, or on a disk that isn't mounted.
        }
        try {
            found = entries_.emplace(path, Entry{ListedRun(RunDirectory::open(path)), header}).first;
        } catch (const Failure&) {
            return nullptr;
        }
        ++revision_;
    }
    Entry& entry = found->second;
    updateNotes(entry);
    if (const std::optional<RunFigures> figures = newFigures(entry, deadline);
        figures && (figures->toJson() != entry.run.toJson() || figures->troubles != entry.run.troubles)) {
        static_cast<RunFigures&>(entry.run) = *figures;
        entry.run.workloadId = valueAt(figures->settings, "workload.supported_workload.workload_id").toString();
        ++revision_;
    }
    return &entry.run;
}

void RunLister::updateNotes(Entry& entry) {
    const Stamp stamp = stampOf(notesFile(entry.run.directory));
    if (std::exchange(entry.notes, stamp) == stamp) {
        return;
    }
    ++revision_;
    try {
        entry.run.notes = readNotes(entry.run.directory);
        entry.run.notesProblem.clear();
    } catch (const Failure& failure) {
        entry.run.notes = {};
        entry.run.notesProblem = wording(failure.reason());
    }
}

std::optional<RunFigures> RunLister::newFigures(Entry& entry, QDeadlineTimer deadline) {
    const RunDirectory& run = entry.run.directory;
    // Before anything is read: whatever starts the run again makes this journal longer.
    const qint64 bytes = stampOf(run.journal())[1];
    if (entry.settledAt == bytes) {
        return std::nullopt;
    }
    try {
        if (std::optional<RunFigures> stored = entry.reader ? std::nullopt : storedFigures(run, bytes)) {
            entry.settledAt = bytes;
            return stored;
        }
        if (!entry.reader && deadline.hasExpired()) {
            if (RunFigures brief = FigureReader(run, RunReader::Depth::SupervisorOnly).read(); isOver(brief.stage)) {
                complete_ = false;
                return brief;
            }
        }
        if (!entry.reader) {
            entry.reader = std::make_unique<FigureReader>(run);
        }
        const bool locked = run.isLocked();
        RunFigures figures = entry.reader->read();
        if (isOver(figures.stage) && !locked) {
            storeFigures(run, bytes, figures);
            entry.settledAt = bytes;
            entry.reader.reset();
        }
        return figures;
    } catch (const Failure& failure) {
        entry.settledAt = bytes;
        entry.reader.reset();
        return RunFigures{.remark = toJson(failure.reason())};
    }
}

bool matchesSearch(const ListedRun& run, const QString& search) {
    const QStringList words = search.simplified().split(' ', Qt::SkipEmptyParts);
    if (words.isEmpty()) {
        return true;
    }
    const QString text = (QStringList{run.directory.name(), run.directory.label(), stageName(run.stage),
                                      stateText(stageName(run.stage)), run.policy(), run.workloadId, run.notes.note,
                                      run.created.toLocalTime().date().toString(Qt::ISODate)} +
                          run.notes.tags)
                             .join('\n');
    return std::ranges::all_of(words, [&](const QString& word) {
        return (word.startsWith("tag:") && run.notes.tags.contains(word.mid(4), Qt::CaseInsensitive)) ||
               text.contains(word, Qt::CaseInsensitive) || (word.contains('=') && hasSetting(run, word));
    });
}

void sortRuns(std::vector<ListedRun>& runs, RunOrder order, bool descending) {
    // The C locale has no collation, and would put run-10 before run-2.
    QCollator collator(QLocale().language() == QLocale::C ? QLocale(QLocale::English) : QLocale());
    collator.setNumericMode(true);
    collator.setCaseSensitivity(Qt::CaseInsensitive);
    std::ranges::stable_sort(runs, [&](const ListedRun& one, const ListedRun& other) {
        const auto [text, number] = sortKeyOf(one, order);
        const auto [otherText, otherNumber] = sortKeyOf(other, order);
        if (number && otherNumber) {
            return descending ? *number > *otherNumber : *number < *otherNumber;
        }
        if (!text.isEmpty() && !otherText.isEmpty()) {
            return descending ? collator.compare(text, otherText) > 0 : collator.compare(text, otherText) < 0;
        }
        return number.has_value() || !text.isEmpty();
    });
}

QJsonObject listedJson(const ListedRun& run) {
    const auto orNull = [](const QString& text) { return text.isEmpty() ? QJsonValue() : text; };
    QJsonObject entry = run.toJson();
    entry.remove("settings");
    entry.remove("abandoned");
    entry["remark"] = orNull(QString::fromStdString(messageFromJson(run.remark).english()));
    entry["run"] = run.directory.label();
    entry["name"] = run.directory.name();
    entry["workload_id"] = orNull(run.workloadId);
    entry["directory"] = run.directory.path();
    entry["created"] = run.created.toString(Qt::ISODate);
    entry["policy"] = orNull(run.policy());
    entry["tags"] = QJsonArray::fromStringList(run.notes.tags);
    entry["note"] = run.notes.note;
    return entry;
}

} // namespace paceline
