#pragma once

#include "core/runs/summary/run_list.h"

#include <QThreadPool>
#include <QTimer>
#include <QWidget>

class QLineEdit;
class QPlainTextEdit;

namespace paceline {

/// A run's tags and note. It saves by itself: a moment after typing, on leaving, and when it is destroyed.
class NotesEditor : public QWidget {
    Q_OBJECT

public:
    NotesEditor();
    ~NotesEditor() override;

    /// Null for none. What is being typed is not replaced.
    void display(const ListedRun* run);

Q_SIGNALS:
    void saved();
    void failed(const QString& reason);

private:
    [[nodiscard]] RunNotes typed() const;
    void fill(const RunNotes& notes);
    /// Half a tag is not saved while it is being typed.
    void save(bool withTags);

    QLineEdit* tags_;
    QPlainTextEdit* note_;
    std::optional<RunDirectory> run_;
    RunNotes listed_;                  ///< As the list last had them.
    RunNotes stored_;                  ///< As they will be once the writing is done.
    std::map<QString, RunNotes> kept_; ///< What could not be saved, by run.
    int writing_ = 0;
    QTimer pause_;
    QThreadPool writer_; ///< One thread, so that saves stay in order.
};

} // namespace paceline
