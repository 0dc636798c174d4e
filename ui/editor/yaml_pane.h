#pragma once

#include "ui/shared/run_document.h"
#include "ui/theme/theme.h"

#include <QPlainTextEdit>

namespace paceline {

/// The run file's text, with line numbers and its problems marked.
class YamlPane : public QPlainTextEdit {
    Q_OBJECT

public:
    YamlPane(RunDocument& document, const Theme& theme);
    void goToLine(int line);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void markProblems();
    void paintNumbers();

    RunDocument& document_;
    const Theme& theme_;
    QWidget* numbers_;
};

} // namespace paceline
