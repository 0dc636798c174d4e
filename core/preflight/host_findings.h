#pragma once

#include "core/preflight/findings.h"

namespace paceline {

/// Checks one host that answered in a trial, topic by topic, and appends the results to a list of findings.
///
/// The list must already hold the trial's incidents, because no good result is added for a topic that has failed.
class HostFindings {
public:
    /// `hostIndex` is the host's place in `cluster.hosts`.
    HostFindings(const TrialRecord& record, size_t hostIndex, QList<Finding>& findings);

    void addAll(const Prediction& prediction);

private:
    void addLogin();
    void addPyTorch();
    void addPackages();
    void addDevices();
    void addGpu(const GpuFacts& gpu, bool isWanted, bool takesAnyFreeGpu);
    void addGpuMemory(const QString& device, const TrialEvent& memory);
    void addDisk();
    void addData();
    void addClock();
    void addNetwork();
    void addSpeeds(const Prediction& prediction);

    void add(Finding::Topic topic, Message text, Finding::Level level = Finding::Level::Good);
    /// The error that PyTorch gave when it tried the GPU. It is empty if the GPU works, or was not tried.
    [[nodiscard]] std::optional<QString> gpuError(const GpuFacts& gpu) const;

    const TrialRecord& record_;
    const Settings& settings_;
    const HostSpec& host_;
    const HostFacts& facts_;
    QString address_;
    QList<Finding>& findings_;
};

} // namespace paceline
