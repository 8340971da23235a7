"""Text that would be markup, code or a formula somewhere, if it were not kept as text."""

HOSTILE = "=1+1;@a </script><!--<img src=x onerror=alert(1)>\"'${var.x} ``` [a](http://127.0.0.1/) | \u202e\n# @here"
