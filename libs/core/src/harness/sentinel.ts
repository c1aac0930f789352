/** With the delivery `sentinel`, the observation follows this line as JSON. */
export const sentinelLine = "::scorecast-observation::";
