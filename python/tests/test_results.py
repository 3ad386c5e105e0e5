"""Results of your own go into a run, and explanations, pictures and models come out of it."""

import gc
import os
import pickle
import re
import warnings
import xml.etree.ElementTree

from support import STUDY, Case, needs, simulate

import paretogen


class ResultsTest(Case):
    def test_added_results_cost_nothing_and_teach(self):
        with paretogen.Run(self.out, {**STUDY, "budget": 3}) as run:
            designs = [{"x": i / 19, "n": 1 + i % 4, "kind": "pq"[i % 3 == 0]} for i in range(20)]
            self.assertEqual([run.add(design, simulate(**design)) for design in designs], list(range(1, 21)))
            self.assertEqual(run.add(designs[4], simulate(**designs[4])), 5)
            with self.assertRaisesRegex(paretogen.ParetogenError, "replace=True"):
                run.add(designs[4], {"a": 9, "b": 9})
            with self.assertRaisesRegex(paretogen.ParetogenError, "no value for n, kind"):
                run.add({"x": 0.5}, {"a": 9, "b": 9})
            with self.assertWarnsRegex(UserWarning, "only trains the models"):
                run.add({**designs[0], "x": 1.5}, simulate(1.5, 1, "q"))
            run.optimize(simulate, progress=False)
            self.assertEqual([(row["n"], row["kind"]) for row in run.history()[21:]], [(2, "p")] * 3)
        with paretogen.Run(self.out) as run:
            run.add({**designs[0], "x": 0.123}, ValueError("cracked"))
            self.assertEqual(run.history()[-1]["error"], "ValueError: cracked")

    def test_asking_one_at_a_time_is_the_same_search(self):
        with paretogen.Run(study=STUDY) as run:
            while trials := run.ask():
                run.tell(trials[0], simulate(**trials[0].design))
            self.assertEqual([row["x"] for row in run.history()], [row["x"] for row in self.optimize(simulate).history()])

    def test_asking_follows_other_writers_and_an_edited_study(self):
        study = self.folder / "study.yaml"
        study.write_text("{variables: [{name: x, min: 0, max: 1}], objectives: [{name: a, goal: min}]}")
        with paretogen.Run(self.out, study) as run, paretogen.Run(self.out) as other:
            (trial,) = run.ask()
            other.tell(trial, {"a": 1})
            self.assertEqual(other.add({"x": 0.5}, {"a": 2}), 2)
            self.assertEqual(run.ask()[0].id, 3)
            study.write_text(study.read_text().replace("min: 0, max: 1", "min: 2, max: 3"))
            with self.assertWarnsRegex(UserWarning, "withdrew the pending design 3"):
                self.assertGreaterEqual(run.ask()[0].design["x"], 2)
            self.out.unlink()
            self.assertEqual(run.ask()[0].id, 1)

    def test_an_explanation_has_words_and_numbers(self):
        explanation = self.optimize(simulate).explain()
        self.assertGreater(explanation.importance["a"]["x"], 0.95)
        self.assertLess(explanation.importance["a"]["n"], 0.02)
        self.assertGreater(explanation.fit["b"], 0.9)
        self.assertIn("kind = p", repr(explanation))

    def test_pictures_and_tables(self):
        run = self.optimize(lambda **design: {**simulate(**design), "remark": "<b>"})
        self.assertEqual(run.plot()._repr_png_()[:4], b"\x89PNG")
        run.plot(self.folder / "front.SVG")
        self.assertIn("a", " ".join(xml.etree.ElementTree.parse(self.folder / "front.SVG").getroot().itertext()).split())
        with self.assertRaisesRegex(paretogen.ParetogenError, "ends in .png or .svg"):
            run.plot(self.out)

        front, history = run.front(), run.history()._repr_html_()
        self.assertEqual(run._repr_html_(), front._repr_html_())
        self.assertIn("<img", front._repr_html_())
        self.assertEqual(re.findall(r"<tr><td>(.*?)</td>", history), [*map(str, range(1, 11)), "…", *map(str, range(21, 31))])
        self.assertNotIn("<b>", history)
        self.assertEqual(pickle.loads(pickle.dumps(front)), front)
        self.assertIsNone(paretogen.Run(study=STUDY)._repr_html_())

    def test_a_saved_model_answers_as_its_run(self):
        study = {**STUDY, "variables": [*STUDY["variables"], {"name": "flag", "choices": [True, False]}]}
        run = self.optimize(lambda flag, **design: {**simulate(**design), "a": design["x"] + flag}, study)
        path = self.folder / "r.model"
        run.fit(path).close()
        with paretogen.Model(path) as model:
            answer = model.query(near={"a": 0.4, "b": 0.36})
            self.assertEqual(answer, run.query(near={"a": 0.4, "b": 0.36}))
            self.assertIs(answer["flag"], False)
            self.assertEqual(model.predict({**answer, "x": 0.7}), run.predict({**answer, "x": 0.7}))
            self.assertEqual(model.densify(3), run.densify(3))
            self.assertAlmostEqual(model.design({"a": 0.4, "b": 0.36})["x"], 0.4, delta=0.05)
        with self.assertRaisesRegex(paretogen.ParetogenError, "not a paretogen model file"):
            paretogen.Model(self.out)
        with self.assertRaisesRegex(paretogen.ParetogenError, "paretogen.Model"):
            paretogen.Run(path).front()
        with self.assertRaisesRegex(paretogen.ParetogenError, "left alone"):
            run.fit(self.out)

    def test_a_run_without_a_file_is_temporary(self):
        run = paretogen.optimize(simulate, STUDY, budget=4, progress=False)
        run.save(self.out)
        with self.assertRaisesRegex(paretogen.ParetogenError, "exists"):
            run.save(self.out)
        path = run.path
        del run
        gc.collect()
        self.assertFalse(os.path.exists(os.path.dirname(path)))
        self.assertEqual(self.statuses(), {"ok": 4})

    def test_an_interrupted_temporary_run_is_kept(self):
        def interrupt(row):
            if row["id"] == 3:
                raise KeyboardInterrupt

        with warnings.catch_warnings(record=True) as notes, self.assertRaises(KeyboardInterrupt):
            paretogen.optimize(simulate, STUDY, progress=False, callback=interrupt)
        gc.collect()
        path = re.search(r"out='(.*)'", str(notes[0].message))[1]
        os.rename(path, self.out)
        os.rmdir(os.path.dirname(path))
        self.assertEqual(self.statuses(), {"ok": 3})

    def test_a_callback_hears_each_row_and_can_end_the_run(self):
        rows = []
        run = self.optimize(simulate, callback=lambda row: rows.append(row) or len(rows) == 17)
        self.assertEqual(rows, run.history())
        self.assertEqual(len(self.optimize(simulate, callback=rows.append, workers=3).history()), 30)
        self.assertEqual(sorted(row["id"] for row in rows), list(range(1, 31)))

    def test_only_true_from_a_callback_ends_the_run(self):
        self.assertEqual(len(self.optimize(simulate, budget=3, callback=len).history()), 3)
        needs("numpy")
        import numpy

        self.assertEqual(len(self.optimize(simulate, callback=lambda row: numpy.int64(row["id"]) == 5).history()), 5)

    def test_asking_under_given_conditions(self):
        with paretogen.Run(self.out, {**STUDY, "conditions": [{"name": "wet", "choices": [True, False]}]}) as run:
            for wet in (True, False, True):
                self.assertEqual([trial.design["wet"] for trial in run.ask(2, {"wet": wet})], [wet, wet])
        with paretogen.Run(self.out, {**STUDY, "conditions": [{"name": "wet", "choices": [True, False]}]}) as run:
            self.assertEqual([trial.id for trial in run.ask(3, {"wet": False})], [3, 4, 7])
