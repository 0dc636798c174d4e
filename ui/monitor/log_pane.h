#pragma once

#include "core/runs/directory/log_search.h"
#include "core/runs/series/run_data.h"
#include "ui/theme/theme.h"
#include "ui/widgets/background.h"

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace paceline {

/// The end of the ranks' logs, or the lines in all of them that hold a text. Files are read off the window's thread.
class LogPane : public QWidget {
    Q_OBJECT

public:
    explicit LogPane(const Theme& theme);
    ~LogPane() override;

    void display(const RunData* data);
    void showRank(int rank);
    void beginSearch();

private:
    /// What is shown, and of how many bytes of logs, so that an unchanged search isn't repeated.
    struct Excerpt {
        std::optional<QString> text;
        qint64 matches = 0;
        qint64 bytes = -1;
    };

    static Excerpt excerptOf(const RunDirectory& run, int attempt, const QList<int>& ranks, const QString& needle,
                             qint64 knownBytes, const std::stop_token& cancelled);
    void restart();
    void load();
    void present(const Excerpt& excerpt, const QString& needle);
    void highlight();

    const Theme& theme_;
    const RunData* data_ = nullptr;
    QComboBox* rank_;
    QLineEdit* search_;
    QLabel* count_;
    QPlainTextEdit* log_;
    QTimer pause_;
    QTimer rest_; ///< After a search, twenty times as long as it took, so that following long logs costs little.
    QElapsedTimer began_;
    bool loading_ = false;
    bool stale_ = false;
    qint64 bytes_ = -1;
    std::stop_source cancel_;
    Background background_;
};

} // namespace paceline
