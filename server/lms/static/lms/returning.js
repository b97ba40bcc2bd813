document.getElementById("returning").submit();
