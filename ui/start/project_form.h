#pragma once

#include "ui/start/templates.h"

#include <QWidget>

class QComboBox;
class QGridLayout;
class QLabel;
class QLineEdit;
class QPushButton;
class QRadioButton;

namespace paceline {

/// Asks what a run file for the user's own code needs, says what it will write, and writes it.
class ProjectForm : public QWidget {
    Q_OBJECT

public:
    enum class Kind : uint8_t { Skeleton, Workload, Script };

    ProjectForm();
    void open(Kind kind, const QString& source = {});

Q_SIGNALS:
    void created(const QString& runFile);
    void dismissed();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void setKind(Kind kind);
    void browse(QLineEdit* input);
    void readSource();
    void refresh();
    void create();
    void showVerdict(const QString& text, bool isProblem);
    /// Throws a Failure.
    [[nodiscard]] Draft draft() const;

    Kind kind_ = Kind::Skeleton;
    QLabel* title_;
    QLabel* about_;
    QRadioButton* skeleton_;
    QRadioButton* existing_;
    QGridLayout* fields_;
    QLineEdit* workload_;
    QComboBox* factory_;
    QLineEdit* script_;
    QLineEdit* arguments_;
    QLineEdit* name_;
    QLineEdit* folder_;
    QLabel* verdict_;
    QPushButton* create_;
};

} // namespace paceline
