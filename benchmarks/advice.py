"""What the main button leads to, on the sample course with no refit. All students are simulated.

These rules were fixed before the adviser was run on them.

THE TABLE. 80 students, 16 in each of grades 6 to 10, each take a level check and then 15 chapter quizzes, one sitting
a day. They follow the main action. Each has a chance of a right answer, drawn evenly from 15% to 95%. After each
chapter quiz the main action is judged by the standings of that moment. Each cell is a share of the quizzes that ended
in its strategy:
  mastered, later     the main action leads to a chapter of that standing; a review or some practice leads to none
  two grades up       its chapter is two or more grades above the higher of the student's grade and the quiz's
  praised too soon    "You know this well" is said of a chapter that is not mastered
  not offered         the chapter is not mastered, and is not among the three
  no prerequisite     the chapter is not mastered, and the main action is neither about it nor about a chapter that
                      teaches one of its prerequisites. Two kinds that the design asks for are counted apart: a
                      foundation of a prerequisite that is itself for later, and a change after three goes in a row.

THE RACE. A chapter is known or it is not. It truly needs the first chapter that teaches each of its prerequisites.
Answers, learning and forgetting follow benchmarks/planning.py: a missing prerequisite makes learning ten times slower.
Lessons teach nothing. There are four sittings a day, and each counts as one quiz, the level check too.
  Students. Equal numbers in grades 6 to 10, and of three kinds, who know 40%, 70% or 100% of the earlier grades'
    chapters, and 0, 1 or 2 of their own grade's where they know what those need. None knows one without its needs.
  Finished. The student truly knows every chapter of their grade, whatever the engine says. A run stops at 150 quizzes.
  Methods. The main button. The main button of an earlier version, whose checkout is named by CINQ_EARLIER and runs in
    a process of its own. Course order, which stays on each chapter until it is mastered, and goes round again at the
    end: once from the course's first chapter, and once within the student's grade. The better of those two counts.
  Targets. At most half the earlier button's mean quizzes, and fewer than course order's.
The adviser is improved on the 30 students of --quick. The figures come from 150 others.
"""

import advice_race
import advice_speed
import advice_table
from report import run

if __name__ == "__main__":
    run(__doc__, {"table": advice_table.figures, "race": advice_race.figures, "speed": advice_speed.figures})
