#include "core/preflight/trial_record.h"

namespace paceline {

TrialRecord::TrialRecord(const RunDirectory& run) : data(run) {
    RunReader(run).readAll([this](const RunUpdate& update) {
        data.apply(update);
        for (const JournalUpdate& journal : update.journals) {
            for (const SupervisorEvent& event : journal.supervisorEvents) {
                addSupervisorEvent(event);
            }
            for (const RankEvent& event : journal.rankEvents) {
                addRankEvent(journal.index, event);
            }
        }
    });
    const std::vector<HostSpec>& specs = data.settings().cluster.hosts;
    hosts.resize(specs.size());
    addresses.resize(std::ssize(specs));
}

void TrialRecord::addSupervisorEvent(const SupervisorEvent& event) {
    if (const auto* probed = event.as<HostsProbedEvent>()) {
        hosts = probed->hosts;
    } else if (const auto* chosen = event.as<AddressesChosenEvent>()) {
        addresses = chosen->addresses;
    } else if (const auto* dataset = event.as<DataEvent>()) {
        if (!dataset->identity.manifestHash.isEmpty()) {
            dataHashes[dataset->host] = dataset->identity.manifestHash;
        }
    }
}

void TrialRecord::addRankEvent(int rank, const RankEvent& event) {
    if (const auto* profile = event.as<LayersProfiledEvent>()) {
        layerProfile = *profile;
    } else if (const auto* timing = event.as<TrialEvent>()) {
        addTiming(rank, *timing);
    }
}

void TrialRecord::addTiming(int rank, const TrialEvent& timing) {
    static const QMap<QString, TrainingMode> modesByTimingName = {{"sync", TrainingMode::Sync},
                                                                  {"balanced", TrainingMode::BalancedSync},
                                                                  {"cadence", TrainingMode::Cadence},
                                                                  {"async", TrainingMode::Async},
                                                                  {"divided", TrainingMode::ModelParallel}};
    if (timing.name == "beside") {
        rankSpeeds[rank] = measuredSamplesPerSecond(timing);
    } else if (timing.name == "alone") {
        fastestAlone = SoloSpeed{.rank = rank, .samplesPerSecond = measuredSamplesPerSecond(timing)};
    } else if (timing.name == "collective") {
        allReduceTiming = timing;
    } else if (timing.name == "save") {
        checkpointTiming = timing;
    } else if (timing.name == "memory") {
        gpuMemory[rank] = timing;
    } else if (modesByTimingName.contains(timing.name)) {
        trainingTimings[modesByTimingName[timing.name]] = timing;
    }
}

double measuredSamplesPerSecond(const TrialEvent& timing) {
    return static_cast<double>(timing.samples.value_or(0)) / timing.trainSeconds;
}

} // namespace paceline
