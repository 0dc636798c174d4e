#pragma once

#include "ui/widgets/background.h"

#include <atomic>

namespace paceline {

class Banner;

/// Asks the user where to save a file, writes it on a worker thread, and shows the progress and the result in a banner.
///
/// It writes one file at a time, and its destructor waits until that file is written.
class FileExport : public QObject {
    Q_OBJECT

public:
    /// A file format that the save dialog offers.
    struct Format {
        QString name;
        /// The suffixes include their dots. The first is added to a file name that has no suffix of any format.
        QStringList suffixes;
    };
    /// What the banner shows after a file was written.
    struct Result {
        QString text = {}; ///< If it is empty, the banner says only that the file was written.
        QStringList warnings = {};
    };
    /// How to write one file.
    struct Job {
        /// Runs on a worker thread, so it must own all that it uses. It throws if it fails, or stops for `cancelled`.
        std::function<Result(const QString& path, const std::atomic<bool>& cancelled)> write;
        bool cancellable = false; ///< The banner offers a Cancel button while the job runs.
    };

    /// Dialogs open over the banner's window.
    explicit FileExport(Banner& banner) : banner_(banner) {}

    /// Opens a save dialog that proposes `stem` with the first format's suffix. Nothing happens if the user declines.
    void askAndWrite(const QString& title, const QString& stem, const QList<Format>& formats, const Job& job);
    /// Writes to a path that the program chose. If something is there already, it asks the user first.
    void writeTo(const QString& path, const Job& job);

    /// Why no export can start now. It is empty if one can.
    [[nodiscard]] QString busyReason() const;

Q_SIGNALS:
    void busyChanged();

private:
    [[nodiscard]] bool confirmReplace(const QString& path) const;
    void startWriting(const QString& path, const Job& job);
    void showResult(const QString& path, const Result& result);
    void showFailure(const Message& reason);
    void setBusy(bool busy);

    Banner& banner_;
    bool isBusy_ = false;
    BackgroundRunner background_;
};

} // namespace paceline
