#include "core/runs/state/rank_state.h"

#include <algorithm>

namespace paceline {
namespace {

/// Bounds the number of readings. The newer half stays whole, and the older half is thinned to even gaps in time.
void thinReadings(std::vector<Point>& readings) {
    constexpr size_t maxReadings = 128;
    constexpr size_t maxOlderReadings = maxReadings / 4;
    if (readings.size() < maxReadings) {
        return;
    }
    const double newerHalfStart = readings[maxReadings / 2].seconds;
    const double gapSeconds = (newerHalfStart - readings.front().seconds) / maxOlderReadings;
    std::vector<Point> kept;
    for (const Point& reading : readings) {
        if (kept.empty() || reading.seconds >= std::min(newerHalfStart, kept.back().seconds + gapSeconds)) {
            kept.push_back(reading);
        }
    }
    readings = std::move(kept);
}

/// The incarnation that wrote the event. Only an event that can be an incarnation's first says so.
std::optional<int> statedIncarnation(const RankEvent& event) {
    if (const auto* listening = event.as<ListeningEvent>()) {
        return listening->incarnation;
    }
    if (const auto* error = event.as<ErrorEvent>()) {
        return error->incarnation;
    }
    return std::nullopt;
}

/// The samples that the incarnation has trained on so far, if the event has that count.
std::optional<int64_t> statedOwnSamples(const RankEvent& event) {
    if (const auto* progress = event.as<ProgressEvent>()) {
        return progress->ownSamples;
    }
    if (const auto* steps = event.as<ScriptStepsEvent>()) {
        return steps->ownSamples;
    }
    if (const auto* ready = event.as<ReadyEvent>()) {
        return ready->ownSamples;
    }
    return std::nullopt;
}

} // namespace

bool RankState::enterIncarnation(int number) {
    if (number > incarnation) {
        incarnation = number;
        static_cast<RankIncarnation&>(*this) = {};
    }
    return number == incarnation;
}

void RankState::apply(const RankEvent& event) {
    countSamples(event);
    if (enterIncarnation(journalIncarnation_)) {
        std::visit([this, &event](const auto& body) { this->applyEvent(body, event.seconds); }, event.body);
    }
}

void RankState::apply(const HostEvent& event) {
    std::visit([this, &event](const auto& body) { this->applyEvent(body, event.seconds); }, event.body);
}

void RankState::countSamples(const RankEvent& event) {
    const int writer = statedIncarnation(event).value_or(journalIncarnation_);
    if (writer != journalIncarnation_) {
        journalIncarnation_ = writer;
        earlierSamples_ = samples;
    }
    if (const std::optional<int64_t> ownSamples = statedOwnSamples(event)) {
        samples = earlierSamples_ + *ownSamples;
    }
}

void RankState::beginTraining(int generationNumber) {
    phase = RankPhase::Training;
    generation = generationNumber;
    heartbeat.waitingSince.reset(); // The wait for the others to load or regroup is over.
}

void RankState::applyEvent(const RankStartedEvent& event, double /*seconds*/) {
    if (event.rank == rank && enterIncarnation(event.incarnation)) {
        pid = event.pid;
    }
}

void RankState::applyEvent(const RankExitedEvent& event, double seconds) {
    if (event.rank != rank || !enterIncarnation(event.incarnation)) {
        return;
    }
    exitStatus = event.status;
    killedByUs = event.killed && event.status < 0;
    if (event.finished) {
        finished = event.finished;
    }
    if (!error) {
        failureSeconds = seconds;
    }
}

void RankState::applyEvent(const LoadEvent& event, double seconds) {
    // The process manager reports 0 for what it could not read, as when the process has just ended.
    const auto resident = event.residentBytes.find(rank);
    if (resident != event.residentBytes.end() && resident->second > 0) {
        residentBytes = static_cast<double>(resident->second);
    }
    const auto coreWait = event.coreWaitSeconds.find(rank);
    if (coreWait != event.coreWaitSeconds.end() && coreWait->second > 0) {
        coreWaits.push_back({.step = 0, .seconds = seconds, .value = coreWait->second});
        thinReadings(coreWaits);
    }
    const auto written = event.writtenBytes.find(rank);
    if (written != event.writtenBytes.end()) {
        writtenBytes = written->second;
    }
}

void RankState::applyEvent(const ListeningEvent& event, double /*seconds*/) {
    address = event.address;
    port = event.port;
}

void RankState::applyEvent(const LoadedEvent& /*event*/, double /*seconds*/) {
    loaded = true;
}

void RankState::applyEvent(const ReadyEvent& /*event*/, double /*seconds*/) {
    beginTraining(0); // A rank that begins in a later generation writes a RegroupedEvent.
}

void RankState::applyEvent(const RegroupedEvent& event, double /*seconds*/) {
    beginTraining(event.generation);
}

void RankState::applyEvent(const HeartbeatEvent& event, double seconds) {
    heartbeat = {.seconds = seconds,
                 .spanKind = static_cast<SpanKind>(std::clamp<int>(event.span, 0, spanKindCount - 1)),
                 .collectiveCount = event.collectiveCount,
                 .waitingSince = event.waitingSince,
                 .stuckFor = event.stuckFor};
}

void RankState::applyEvent(const PhaseEvent& event, double /*seconds*/) {
    phase = event.phase;
}

void RankState::applyEvent(const ScriptLoaderEvent& event, double /*seconds*/) {
    loaderWorkers = event.workers;
}

void RankState::applyEvent(const DisconnectedEvent& event, double /*seconds*/) {
    disconnectedIn = event.generation;
    disconnectedBy = event.message;
}

void RankState::applyEvent(const PeersTestedEvent& event, double seconds) {
    const QList<int> nowUnreachable(event.unreachable.begin(), event.unreachable.end());
    if (std::ranges::any_of(unreachable, [&](int peer) { return !nowUnreachable.contains(peer); })) {
        peerReturnedAt = seconds;
    }
    if (nowUnreachable.isEmpty()) {
        reachedAllAt = seconds;
    }
    peersTestedIn = event.generation;
    peersTestedAt = seconds;
    unreachable = nowUnreachable;
}

void RankState::applyEvent(const StopRequestedEvent& /*event*/, double /*seconds*/) {
    asksToStop = true;
}

void RankState::applyEvent(const EndedEvent& event, double /*seconds*/) {
    finished = event.finished;
    alone = event.alone;
    unsaved = !event.saved.value_or(true);
}

void RankState::applyEvent(const ErrorEvent& event, double seconds) {
    error = Error{.culprit = event.culprit.value_or(rank), .message = event.message};
    failureSeconds = seconds;
}

} // namespace paceline
