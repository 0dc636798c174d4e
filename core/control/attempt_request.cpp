#include "core/control/attempt_request.h"

#include "core/control/forwarded_variables.h"
#include "core/control/supervisor_journal.h"
#include "core/hosts/provisioning.h"
#include "core/support/files.h"

namespace paceline {
namespace {

/// What the last attempt hands on to the next.
CarriedOver valuesOfLastAttempt(const RunState& state) {
    if (state.launch) {
        return {.lrFactor = state.layout.lrFactor,
                .globalBatch = state.layout.globalBatch,
                .firstLr = state.layout.firstLr,
                .firstPrecision = state.layout.firstPrecision,
                .optimizerSources = state.layout.optimizerSources,
                .sampleOrder = state.layout.sampleOrder,
                .hosts = state.launch->hosts,
                .addresses = state.launch->addresses,
                .routes = state.network.value_or(NetworkPlan()).routes};
    }
    // The last attempt started no ranks, so it passes on what it was given. It has found out nothing about the hosts.
    const CarriedOver& given = state.request.carried;
    CarriedOver carried{.lrFactor = given.lrFactor,
                        .globalBatch = given.globalBatch,
                        .firstLr = given.firstLr,
                        .firstPrecision = given.firstPrecision,
                        .optimizerSources = given.optimizerSources};
    // Every launch fixes `lrFactor`. If one has, but left no sample order, it was by Paceline 0.1, which had order 1.
    // Until the first launch the order stays open.
    if (given.lrFactor) {
        carried.sampleOrder = given.sampleOrder.value_or(1);
    }
    return carried;
}

/// The first launch fixes the global batch, the scaling of the learning rate and the order of samples. So a run keeps
/// training in the same way, whatever ranks a later attempt has.
CarriedOver carriedOver(const RunState& state, const Settings& settings, const AttemptOptions& options) {
    CarriedOver carried = valuesOfLastAttempt(state);
    const bool isFirstAttempt = state.attempt == 0;
    if (isFirstAttempt) {
        carried.optimizerSources = options.optimizerSources;
    }
    // If the user has changed a batch size, the global batch is worked out anew.
    const TrainingSettings& before = state.settings().training;
    const TrainingSettings& after = settings.training;
    if (before.batchSize != after.batchSize || before.globalBatchSize != after.globalBatchSize) {
        carried.globalBatch.reset();
    }
    return carried;
}

} // namespace

void journalAttempt(const RunDirectory& run, const RunState& state, const QString& runFileText,
                    const Settings& settings, const AttemptOptions& options, const CodeUpdate& code) {
    const int number = state.attempt + 1;
    std::filesystem::create_directories(toPath(run.attempt(number)));
    writeFile(run.attempt(number) + "/run.yaml", runFileText.toUtf8());

    // The run's clock goes on from where the last attempt left it.
    SupervisorJournal log(run, unixTime() - state.seconds);
    AttemptEvent attempt{.number = number,
                         .clockOrigin = log.clockOrigin(),
                         .settings = settings,
                         .carried = carriedOver(state, settings, options),
                         .step = state.step,
                         .changedCode = code.changed,
                         .codeNotes = code.notes,
                         .refusesChangedData = options.onChangedData == OnChangedData::Refuse,
                         .acceptsChangedData = options.onChangedData == OnChangedData::Accept,
                         .changes = options.changes,
                         .installPackages = options.installPackages,
                         .parentRun = options.parentRun,
                         .restarts = options.restarts,
                         .attended = options.attended,
                         .trial = options.trial,
                         .profilesLayers = options.profilesLayers,
                         .dataLinks = code.dataLinks.value_or(state.request.dataLinks),
                         .forwarded = options.forwarded,
                         .environmentId = environmentId(),
                         .version = PACELINE_VERSION};
    if (const std::optional<KeptWeights>& weights = options.checkpoint) {
        attempt.step = weights->step;
        attempt.checkpoint = ChosenCheckpoint{.step = weights->step, .setAsideIn = weights->setAsideIn};
    }
    if (options.queued) {
        attempt.queued = unixTime();
    }
    log.add(attempt);
    if (code.leftOut) {
        log.add(NoticeEvent{.message = *code.leftOut});
    }
}

} // namespace paceline
