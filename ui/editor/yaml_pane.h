#pragma once

#include "ui/shared/run_document.h"
#include "ui/theme/theme.h"

#include <QPlainTextEdit>

namespace paceline {

/// A text editor for the run file, with line numbers and syntax colours. It highlights the lines that have problems.
class YamlPane : public QPlainTextEdit {
    Q_OBJECT

public:
    YamlPane(RunDocument& document, const Theme& theme);
    /// Lines count from 1. If there is no such line, the cursor stays where it is.
    void goToLine(int line);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void highlightProblems();
    void paintLineNumbers();

    RunDocument& document_;
    const Theme& theme_;
    QWidget* gutter_; ///< The strip at the left. The pane paints the line numbers on it from eventFilter().
};

} // namespace paceline
