echo "$PARETOGEN_ID" >> calls.txt
[ ! -e "hang-$PARETOGEN_ID" ] || { echo $$ > pid; exec sleep 100; }
awk -F'[:,}]' '{
  if ($2 > 0.93) print "{\"error\": \"no mesh\"}"
  else printf "{\"sag\": %.17g, \"mass\": %.17g, \"note\": \"fine\"}\n", 1 / (1 + $2) / (1 + $4 / 8) + 0.25, $2 + $4 / 20 + $8 / 10
}'
