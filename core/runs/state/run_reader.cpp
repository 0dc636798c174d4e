#include "core/runs/state/run_reader.h"

#include <QFileInfo>

#include <algorithm>
#include <span>

namespace paceline {
namespace {

template <typename JournalEvent>
std::vector<JournalEvent> parseEachEvent(const std::vector<std::string>& texts,
                                         JournalEvent (*parse)(std::string_view)) {
    std::vector<JournalEvent> events;
    events.reserve(texts.size());
    for (const std::string& text : texts) {
        events.push_back(parse(text));
    }
    return events;
}

} // namespace

RunReader::RunReader(RunDirectory directory, Depth depth) : directory_(std::move(directory)), depth_(depth) {
    follow(JournalSource::Supervisor, 0, directory_.journal());
}

RunUpdate RunReader::read() {
    // Whether a process is alive is always checked before its journal is read. A process that had ended by then has
    // written everything, so a reader never sees it as dead without also seeing its last events.
    RunUpdate update;
    update.supervised = directory_.isLocked();
    if (std::optional<JournalUpdate> supervisor = readJournal(journals_.front())) {
        for (const SupervisorEvent& event : supervisor->supervisorEvents) {
            discoverJournals(event);
        }
        update.journals.push_back(std::move(*supervisor));
    }
    update.ranksRemain = !update.supervised && mayHaveLiveRanks();

    int attemptInUpdate = 0;
    for (FollowedJournal& journal : std::span(journals_).subspan(1)) {
        // An attempt is read to its end before the next one, so that time never runs backwards.
        if (attemptInUpdate != 0 && attemptInUpdate < journal.attempt) {
            break;
        }
        std::optional<JournalUpdate> news = readJournal(journal);
        if (!news) {
            continue;
        }
        attemptInUpdate = journal.attempt;
        update.journals.push_back(std::move(*news));
        if (journal.source == JournalSource::Rank && scriptMergers_.contains(journal.attempt)) {
            update.journals.push_back(mergeScriptSteps(update.journals.back()));
        }
    }
    return update;
}

std::optional<JournalUpdate> RunReader::readJournal(FollowedJournal& journal) {
    const uint64_t begin = std::max<uint64_t>(journal.tail.offset(), journalHeaderBytes);
    Records records = journal.tail.read();
    if (records.empty()) {
        return std::nullopt;
    }
    const auto fileBytes = static_cast<double>(QFileInfo(journal.path).size());
    JournalUpdate update{.source = journal.source,
                         .attempt = journal.attempt,
                         .index = journal.index,
                         .batches = std::move(records.batches),
                         .spans = std::move(records.spans),
                         .range = {begin, journal.tail.offset()},
                         .growth = fileBytes / static_cast<double>(journal.tail.offset())};
    switch (journal.source) {
    case JournalSource::Supervisor:
        update.supervisorEvents = parseEachEvent(records.events, parseSupervisorEvent);
        break;
    case JournalSource::Host:
        update.hostEvents = parseEachEvent(records.events, parseHostEvent);
        break;
    case JournalSource::Rank:
        update.rankEvents = parseEachEvent(records.events, parseRankEvent);
        break;
    }
    return update;
}

void RunReader::discoverJournals(const SupervisorEvent& event) {
    if (const auto* attempt = event.as<AttemptEvent>()) {
        attempt_ = attempt->number;
        usesEngine_ = attempt->settings.workloadTraits().usesEngine;
        ranksFollowed_ = 0;
        hostIsRemote_.clear();
    } else if (const auto* launch = event.as<LaunchEvent>()) {
        followHostsAndRanks(launch->layout, launch->hosts);
    } else if (const auto* added = event.as<HostsAddedEvent>()) {
        followHostsAndRanks(added->layout, added->hosts);
    }
}

void RunReader::followHostsAndRanks(const Layout& layout, const std::vector<HostFacts>& hosts) {
    if (!usesEngine_) {
        scriptMergers_.try_emplace(attempt_, layout.ranks.size());
    }
    for (const RankLayout& rank : layout.ranks) {
        const auto hostIndex = static_cast<size_t>(rank.hostIndex);
        const bool isRemote = hostIndex < hosts.size() && hosts[hostIndex].remote;
        const bool isNewHost = hostIsRemote_.emplace(rank.hostIndex, isRemote).second;
        if (isNewHost) {
            follow(JournalSource::Host, rank.hostIndex, directory_.hostFile(attempt_, rank.hostIndex, "journal"));
        }
    }
    // The ranks come after the hosts, so that a rank's last events are read no later than the news of its exit.
    while (ranksFollowed_ < std::ssize(layout.ranks)) {
        follow(JournalSource::Rank, ranksFollowed_, directory_.rankFile(attempt_, ranksFollowed_, "journal"));
        ++ranksFollowed_;
    }
}

void RunReader::follow(JournalSource source, int index, const QString& path) {
    if (source == JournalSource::Supervisor || depth_ == Depth::Everything) {
        journals_.push_back({.source = source, .attempt = attempt_, .index = index, .path = path});
    }
}

bool RunReader::mayHaveLiveRanks() const {
    return std::ranges::any_of(hostIsRemote_, [this](const auto& host) {
        const auto& [hostIndex, isRemote] = host;
        return isRemote || directory_.hasProcessManager(attempt_, hostIndex);
    });
}

JournalUpdate RunReader::mergeScriptSteps(const JournalUpdate& rankJournal) {
    ScriptStepMerger& merger = scriptMergers_.at(rankJournal.attempt);
    JournalUpdate update{.source = JournalSource::Rank, .attempt = rankJournal.attempt, .index = 0};
    for (const RankEvent& event : rankJournal.rankEvents) {
        ScriptStepMerger::Merged merged = merger.add(static_cast<size_t>(rankJournal.index), event);
        std::ranges::move(merged.batches, std::back_inserter(update.batches));
        std::ranges::move(merged.events, std::back_inserter(update.rankEvents));
    }
    return update;
}

} // namespace paceline
