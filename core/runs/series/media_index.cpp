#include "core/runs/series/media_index.h"

#include <QFile>

namespace paceline {

void MediaIndex::apply(const JournalUpdate& journal) {
    // Each rank of each attempt keeps to 64 names, but they need not be the same ones.
    constexpr qsizetype maxNames = 256;
    for (size_t index = 0; index < journal.rankEvents.size(); ++index) {
        const auto* event = journal.rankEvents[index].as<MediaEvent>();
        if (event == nullptr) {
            continue;
        }
        if (!places_.contains(event->name)) {
            if (names_.size() == maxNames) {
                continue;
            }
            names_ << event->name;
        }
        const MediaPlace place{.attempt = journal.attempt,
                               .rank = journal.index,
                               .block = journal.range,
                               .eventIndex = index,
                               .isImage = !event->png.isEmpty()};
        MediaPlace& kept = places_[event->name][journal.attempt].try_emplace(event->step, place).first->second;
        if (place.rank <= kept.rank) {
            kept = place;
        }
        ++revision_;
    }
}

std::vector<MediaSeries> MediaIndex::series(const LastKeptStep& lastKeptStep) const {
    std::vector<MediaSeries> all;
    for (const QString& name : names_) {
        MediaSeries series{.name = name};
        for (const auto& [attempt, places] : *places_.constFind(name)) {
            const qint64 lastStep = lastKeptStep(attempt).value_or(std::numeric_limits<qint64>::max());
            for (const auto& [step, place] : places) {
                if (step <= lastStep) {
                    series.byStep[step] = place;
                }
            }
        }
        if (!series.byStep.empty()) {
            all.push_back(std::move(series));
        }
    }
    return all;
}

MediaEvent readMedia(const RunDirectory& run, const MediaPlace& place) {
    QFile journal(run.rankFile(place.attempt, place.rank, "journal"));
    Records records;
    if (journal.open(QIODevice::ReadOnly) && journal.seek(static_cast<qint64>(place.block.begin))) {
        const QByteArray frames = journal.read(static_cast<qint64>(place.block.end - place.block.begin));
        decodeFrames({frames.constData(), static_cast<size_t>(frames.size())}, records);
    }
    if (place.eventIndex < records.events.size()) {
        const RankEvent event = parseRankEvent(records.events[place.eventIndex]);
        if (const auto* media = event.as<MediaEvent>()) {
            return *media;
        }
    }
    throw Failure(message("media_gone", "This can no longer be read from %1.").arg(journal.fileName()));
}

} // namespace paceline
