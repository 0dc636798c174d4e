#pragma once

#include "ui/widgets/background.h"

#include <atomic>

namespace paceline {

class Banner;

/// Asks where a file should go, writes it off the window's thread, and tells in a banner how that went. It does one at
/// a time, and destroying it waits for that one.
class FileExport : public QObject {
    Q_OBJECT

public:
    struct Format {
        QString name;
        QStringList suffixes; ///< With their dots. The first is added to a name that has none of any format's.
    };
    struct Result {
        QString text = {}; ///< Empty to say just that the file was written.
        QStringList cautions = {};
    };
    struct Job {
        /// Runs on a worker, so it owns all that it uses. It throws if it fails, or has heeded `cancelled`.
        std::function<Result(const QString& path, const std::atomic<bool>& cancelled)> write;
        bool cancellable = false;
    };

    /// Dialogs open over the banner's window.
    explicit FileExport(Banner& outcome) : outcome_(outcome) {}

    /// Proposes `stem` in the first format. Nothing happens if the user declines.
    void ask(const QString& title, const QString& stem, const QList<Format>& formats, const Job& job);
    /// For a place that the user has not chosen. It asks before it replaces anything there.
    void writeTo(const QString& path, const Job& job);

    /// Why no export can begin now; empty if one can.
    [[nodiscard]] QString obstacle() const;

Q_SIGNALS:
    void obstacleChanged();

private:
    [[nodiscard]] bool mayReplace(const QString& path) const;
    void write(const QString& path, const Job& job);
    void tellResult(const QString& path, const Result& result);
    void tellFailure(const Message& reason);

    Banner& outcome_;
    bool busy_ = false;
    Background background_;
};

} // namespace paceline
