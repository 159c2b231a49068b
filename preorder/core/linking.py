"""A Numba pipeline for functions that only other compiled functions call.

Numba optimizes each function and makes machine code of it, and does both again for every caller
that it is linked into. Here that is done once, for the outermost kernel.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Unfinished(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        self._for_callers = self._final_module.clone()
        for own, copy in zip(
            self._final_module.functions, self._for_callers.functions, strict=True
        ):
            if not own.is_declaration:
                own.linkage = "available_externally"  # for which no machine code is made
                if copy.linkage.name == "external":
                    copy.linkage = "linkonce_odr"  # since several callers may bring it

    def _get_module_for_linking(self) -> Any:
        self._ensure_finalized()
        return self._for_callers


class ForLinking(Compiler):
    def define_pipelines(self) -> Any:
        self.state.library = _Unfinished(self.state.targetctx.codegen(), "for linking")
        return super().define_pipelines()
