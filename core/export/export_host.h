#pragma once

#include "core/export/output_folder.h"
#include "core/runs/state/run_state.h"

namespace paceline {

/// One of a run's hosts, while it runs the workload's export(). Call prepare(), and then write().
///
/// The host gets what a rank would get, apart from the engine. The workload runs in a copy of the run's code, so it
/// can't disturb the files of a live run. All calls block, and throw a Failure or Cancelled.
class ExportHost {
public:
    /// Connects, and makes sure that the host has PyTorch and the workload's packages. All arguments must outlive this.
    ExportHost(const ExportRequest& request, const RunState& state, const HostSpec& host, const Access& access);

    /// Gives the host the code and the data, or else the pretrained model.
    void prepare(std::vector<Message>& warnings);
    /// Gathers the exported files in `output`, which the caller then commits. `weights` is a file on this machine. If
    /// the run's code has no export(), the project's present code is tried.
    void write(const QString& weights, OutputFolder& output, std::vector<Message>& warnings);

    [[nodiscard]] const HostSpec& spec() const { return host_; }

private:
    void provideCode();
    void provideData(std::vector<Message>& warnings);
    QString provideSnapshot(const QString& folder);
    /// Returns the path on the host of a file of this machine. It is empty if there is no such file.
    QString provideFile(const QString& path, const OnActivity& onActivity = {});
    void fetch(const ExportedFiles& files, const QString& hostFolder, const QString& output);

    const ExportRequest& request_;
    const RunState& state_;
    const HostSpec& host_;
    const Access& access_;
    const OnActivity onActivity_;
    Agent agent_;
    Interpreter interpreter_;
    QString scratch_; ///< A folder on the host, which the agent removes in the end.
    LaunchSpec launch_;
};

} // namespace paceline
