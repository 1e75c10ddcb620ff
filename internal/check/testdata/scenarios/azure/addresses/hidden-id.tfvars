hide_an_id = true
